"""The ledger opens with what the pay sheet showed. Accounts keep their projects, and seats their meaning."""

from collections import Counter
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.db import migrations
from django.db.models import Count, Exists, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

_ACCEPTED = Q(state="done") & (Q(overruled="accepted") | Q(overruled="", rejection=""))
_PAID_PRACTICE = Q(state="passed") | Q(state="missed", practice__is_training=False)


def bring_forward(apps: Any, _schema_editor: Any) -> None:
    study_, item_, work_, member_ = (apps.get_model("studio_plugin", n) for n in ("Study", "Item", "Work", "Member"))
    users = apps.get_model(settings.AUTH_USER_MODEL).objects.filter(is_superuser=False, organization=None)
    member_.objects.bulk_create([member_(user=user) for user in users], ignore_conflicts=True)
    member_.objects.update(sees_all=True)

    work_.objects.filter(_ACCEPTED).update(is_accepted=True, is_paid=True)
    excluded = member_.objects.filter(is_excluded=True).values("user")
    work_.objects.filter(_ACCEPTED).exclude(user__in=excluded).update(counts=True)
    counting = work_.objects.filter(item=OuterRef("pk"), counts=True).values("item").annotate(n=Count("pk"))
    item_.objects.update(counted=Coalesce(Subquery(counting.values("n")), 0))
    for study in study_.objects.all():
        item_.objects.filter(board__study=study).update(wanted=study.settings["protocol"]["annotators"])
        _open_ledger(apps, study)
    _keep_seats(apps)


def _open_ledger(apps: Any, study: Any) -> None:
    entry_, work_, attempt_ = (apps.get_model("studio_plugin", name) for name in ("Entry", "Work", "Attempt"))
    seconds, wage = 60 * study.settings["budget"]["minutes_per_task"], study.settings["budget"]["hourly_wage"]
    rate = {"paid_seconds": seconds, "hourly_wage": wage}
    shared = {"study": study, "tasks": 1, "amount": round(Decimal(str(seconds)) * Decimal(str(wage)) / 3600, 6), **rate}
    work = work_.objects.filter(item__board__study=study)
    work.update(**rate)
    answers = work.filter(is_paid=True).values_list("user", "opened_at", "item")
    attempts = attempt_.objects.filter(_PAID_PRACTICE, practice__board__study=study).values_list("user", "opened_at")
    entries = [
        *(entry_(user_id=user, made_at=at, kind="answer", note=f"task {task}", **shared) for user, at, task in answers),
        *(entry_(user_id=user, made_at=at, kind="practice", note="practice task", **shared) for user, at in attempts),
    ]
    entry_.objects.bulk_create(sorted(entries, key=lambda entry: entry.made_at), batch_size=500)


def _keep_seats(apps: Any) -> None:
    """A seat with no user stood for a place that anybody may take, and a place with no seat was shut."""
    seat_, work_, item_ = (apps.get_model("studio_plugin", name) for name in ("Seat", "Work", "Item"))
    finished = work_.objects.filter(item=OuterRef("item"), user=OuterRef("user")).exclude(state="open")
    seat_.objects.filter(Exists(finished)).update(is_kept=False)
    open_seats = Counter(seat_.objects.filter(is_kept=True).values_list("item", flat=True))
    for item, wanted, filled in (
        item_.objects.filter(seats__isnull=False).distinct().values_list("pk", "wanted", "filled")
    ):
        if (shut := wanted - filled - open_seats[item]) > 0:
            item_.objects.filter(pk=item).update(unplaced=shut)
    seat_.objects.filter(user=None).delete()


class Migration(migrations.Migration):
    dependencies = [("studio_plugin", "0003_ledger_and_crowd")]
    operations = [migrations.RunPython(bring_forward)]
