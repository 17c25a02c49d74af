"""The managers' progress page, with its forms and its sheets."""

import csv
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from core.middleware import enforce_csrf_checks
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.db.models import F, Q
from django.http import HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from projects.models import Project

from converters.errors import InputError
from converters.io.safe_csv import csv_lines
from studio_plugin.models import Board, Entry, Invitation, Member, OpenProject, Study, Work
from studio_plugin.work import crowd, ledger, progress, submission, team

_PAY_COLUMNS = ("email", "paid_tasks", "rejected", "minutes", "pay", "paid_out", "owed")
_LEDGER_COLUMNS = ("id", "made_at", "email", "kind", "tasks", "paid_seconds", "hourly_wage", "amount", "note")
_TOLD = "knowns_told"


@enforce_csrf_checks
@login_required
@never_cache
def progress_page(request: Any) -> Any:
    if request.method == "POST":
        try:
            request.session[_TOLD] = _ACTS[request.POST["do"]](request)
        except InputError as error:
            request.session[_TOLD] = str(error)
        except (KeyError, ValueError):
            return HttpResponseBadRequest("The form is incomplete. Go back and load the page again.")
        return redirect(request.path)
    known = Study.objects.filter(Q(pk__in=Board.objects.values("study")) | Q(pk__in=Entry.objects.values("study")))
    studies = [progress.status(study) for study in known.order_by("pk")]
    newcomers = {person["email"]: person for study in studies for person in study["people"]}
    for study in studies:
        study["people"] = [person for person in study["people"] if person["is_involved"]]
        study["bonuses"] = [person for person in study["people"] if person["prolific_id"] and person["owed"] > 0]
        for person in study["people"]:
            newcomers.pop(person["email"], None)
    shown = {
        "studies": studies,
        "newcomers": newcomers.values(),
        "site": request.build_absolute_uri("/").rstrip("/"),
        "told": request.session.pop(_TOLD, ""),
        "others": Project.objects.exclude(pk__in=Board.objects.values("pk")).order_by("title"),
        "opened": set(OpenProject.objects.values_list("pk", flat=True)),
    }
    return render(request, "studio_plugin/progress.html", shown)


@login_required
def pay_sheet(_request: Any, name: str) -> Any:
    return _download("pay.csv", csv_lines(_PAY_COLUMNS, progress.status(get_object_or_404(Study, pk=name))["people"]))


@login_required
def ledger_sheet(_request: Any, name: str) -> Any:
    entries = get_object_or_404(Study, pk=name).ledger.annotate(email=F("user__email")).order_by("pk")
    rows = (row | {"amount": float(row["amount"])} for row in entries.values(*_LEDGER_COLUMNS))
    return _download("ledger.csv", csv_lines(_LEDGER_COLUMNS, rows))


@login_required
def bonus_list(_request: Any, name: str) -> Any:
    """As Prolific takes it: no header."""
    ids = crowd.prolific_ids(study := get_object_or_404(Study, pk=name))
    return _download("bonuses.csv", ((ids[user], amount) for user, amount in ledger.owed(study, ids).items()))


def no_tips(_request: Any) -> Any:
    """Label Studio's own route fetches tips from GitHub."""
    return JsonResponse({})


def _download(name: str, lines: Iterable[Iterable[Any]]) -> Any:
    response = HttpResponse(content_type="text/csv", headers={"Content-Disposition": f'attachment; filename="{name}"'})
    csv.writer(response).writerows(lines)
    return response


def _set_standing(request: Any) -> str:
    user, is_excluded = team.find(request.POST["email"]), request.POST["do"] == "exclude"
    team.set_excluded(user, is_excluded, by=request.user)
    return f"{'Excluded' if is_excluded else 'Restored'} {user.email}. Run “knowns export” for the analysis to follow."


def _reset(request: Any) -> str:
    user = team.find(request.POST["email"])
    if visit := Member.of(user).visit:
        return f"Send {visit.prolific_id} this link: {request.build_absolute_uri(crowd.readmit(visit))}"
    return f"The new password of {user.email} is {team.reset_password(user)}"


def _overrule(request: Any) -> str:
    work = get_object_or_404(Work, annotation=int(request.POST["annotation"]), state="done")
    submission.overrule(work, Member.of(request.user), request.POST["do"])
    return f"The answer of {work.user.email} to task {work.item_id} is {request.POST['do']}."


@transaction.atomic
def _mark_paid(request: Any) -> str:
    study = _locked_study(request)
    people = [team.find(email).pk for email in request.POST.getlist("email")]
    paid = ledger.pay_out(study, people, int(request.POST["through"]), request.user)
    return f"Marked {sum(paid.values()):.2f} as paid." if paid else "That was marked as paid already."


@transaction.atomic
def _adjust(request: Any) -> str:
    amount, note = request.POST["amount"].strip(), request.POST["note"].strip()
    if not (re.fullmatch(r"-?[0-9]{1,6}(\.[0-9]{1,2})?", amount) and note):
        raise InputError("A correction needs an amount, such as 2.50 or -1, and a reason.")
    study, user = _locked_study(request), team.find(request.POST["email"])
    if request.POST["of"] == "payout":
        ledger.record_payout(study, user.pk, Decimal(amount), f"{note} ({request.user.email})")
    else:
        ledger.adjust(study, user, Decimal(amount), f"{note} ({request.user.email})")
    return f"Entered {amount} for {user.email}."


def _revoke(request: Any) -> str:
    Invitation.objects.filter(pk=int(request.POST["invitation"])).update(is_revoked=True)
    return "The link admits nobody new. Those who have begun can finish."


def _open_project(request: Any) -> str:
    project = get_object_or_404(Project, pk=int(request.POST["project"]))
    if request.POST["do"] == "open":
        OpenProject.objects.get_or_create(project=project)
        return f"Annotators can now read and label “{project.title}”."
    OpenProject.objects.filter(project=project).delete()
    return f"“{project.title}” is closed to annotators."


def _locked_study(request: Any) -> Study:
    study: Study = get_object_or_404(Study, pk=request.POST["study"])
    study.lock()
    return study


_ACTS: dict[str, Callable[[Any], str]] = {
    "exclude": _set_standing,
    "restore": _set_standing,
    "reset": _reset,
    "accepted": _overrule,
    "rejected": _overrule,
    "paid": _mark_paid,
    "adjust": _adjust,
    "revoke": _revoke,
    "open": _open_project,
    "close": _open_project,
}
"""Each returns what to tell the manager."""
