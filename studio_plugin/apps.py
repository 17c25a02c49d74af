from django.apps import AppConfig


class StudioPluginConfig(AppConfig):
    name = "studio_plugin"
    verbose_name = "Knowns"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from studio_plugin.hooks import actions, signals, uploads

        actions.register()
        signals.connect()
        uploads.read_like_a_corpus()
