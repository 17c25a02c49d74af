"""Apart from the last, since PostgreSQL does not alter a table in the transaction that changed its rows."""

from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("studio_plugin", "0004_open_the_ledger")]
    operations = [
        migrations.AlterField(
            model_name="seat",
            name="user",
            field=models.ForeignKey(on_delete=models.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL),
        )
    ]
