"""People who used the server before the plugin came keep all their rights."""

from typing import Any

from django.conf import settings
from django.db import migrations


def make_managers(apps: Any, _schema_editor: Any) -> None:
    member = apps.get_model("studio_plugin", "Member")
    users = apps.get_model(settings.AUTH_USER_MODEL).objects.values_list("pk", flat=True)
    member.objects.bulk_create([member(user_id=user, role="manager") for user in users], ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("studio_plugin", "0001_initial")]
    operations = [migrations.RunPython(make_managers, migrations.RunPython.noop)]
