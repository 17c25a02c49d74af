"""Label Studio with the plugin, for a production server: `--module studio_plugin.wsgi:application`."""

from importlib import import_module

from django.core.wsgi import get_wsgi_application

from studio_plugin.environment import prepare

__all__ = ["application"]

prepare()
application = get_wsgi_application()
import_module("studio_plugin.urls")  # now, and not during the first request
