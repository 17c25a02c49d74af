"""Tables for the ledger, for Prolific and for open projects, and what is known of each answer."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("projects", "0034_project_annotator_evaluation_enabled"),
        ("studio_plugin", "0002_existing_users_are_managers"),
        ("tasks", "0060_add_allow_skip_to_task"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="studio_plugin.study",
                    ),
                ),
                ("pairs", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                ("tasks", models.SmallIntegerField(default=0)),
                ("paid_seconds", models.FloatField(null=True)),
                ("hourly_wage", models.FloatField(null=True)),
                ("amount", models.DecimalField(decimal_places=6, max_digits=15)),
                ("note", models.TextField(default="")),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("secret", models.CharField(max_length=64, unique=True)),
                ("kind", models.CharField(max_length=16)),
                ("completion_code", models.CharField(max_length=64)),
                ("screen_out_code", models.CharField(max_length=64)),
                ("tasks", models.PositiveIntegerField()),
                ("places", models.PositiveIntegerField()),
                ("reward", models.FloatField(default=0)),
                ("is_revoked", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Leaver",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.CreateModel(
            name="OpenProject",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Participant",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="participant",
                        serialize=False,
                        to="studio_plugin.member",
                    ),
                ),
                ("prolific_id", models.CharField(max_length=64)),
                ("key_digest", models.CharField(max_length=64)),
                ("answered_before", models.PositiveIntegerField(default=0)),
                ("faults_in_a_row", models.PositiveSmallIntegerField(default=0)),
                ("has_finished", models.BooleanField(default=False)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="item",
            name="knowns_items_in_order",
        ),
        migrations.AddField(
            model_name="item",
            name="counted",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="item",
            name="rank",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="item",
            name="unplaced",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="item",
            name="wanted",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="member",
            name="sees_all",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="seat",
            name="is_kept",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="study",
            name="judged_by",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="work",
            name="counts",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="work",
            name="hourly_wage",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="work",
            name="is_accepted",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="work",
            name="is_paid",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="work",
            name="paid_seconds",
            field=models.FloatField(default=0),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["board", "state", "rank", "task"], name="knowns_items_by_rank"),
        ),
        migrations.AddField(
            model_name="entry",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="ledger", to="studio_plugin.study"
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="invitations", to="studio_plugin.study"
            ),
        ),
        migrations.AddField(
            model_name="leaver",
            name="board",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="leavers", to="studio_plugin.board"
            ),
        ),
        migrations.AddField(
            model_name="leaver",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="participant",
            name="invitation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="participants", to="studio_plugin.invitation"
            ),
        ),
    ]
