"""The managers' progress page and pay sheet."""

import csv
from typing import Any

from core.middleware import enforce_csrf_checks
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse, HttpResponseBadRequest, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from converters.errors import InputError
from converters.io.safe_csv import csv_lines
from studio_plugin.models import Member, Study, Work
from studio_plugin.work import progress, submission, team

_PAY_COLUMNS = ("email", "paid_tasks", "rejected", "minutes", "pay")


@enforce_csrf_checks
@login_required
def progress_page(request: Any) -> Any:
    if request.method == "POST":
        try:
            _act(request.POST, Member.of(request.user))
        except (InputError, KeyError, ValueError):
            return HttpResponseBadRequest("The form is incomplete. Go back and load the page again.")
        return redirect(request.path)
    studies = [progress.status(study) for study in Study.objects.filter(boards__isnull=False).distinct().order_by("pk")]
    invitation = request.build_absolute_uri(f"/user/signup/?token={request.user.active_organization.token}")
    return render(request, "studio_plugin/progress.html", {"studies": studies, "invitation": invitation})


@login_required
def pay_sheet(_request: Any, name: str) -> Any:
    response = HttpResponse(content_type="text/csv", headers={"Content-Disposition": 'attachment; filename="pay.csv"'})
    csv.writer(response).writerows(
        csv_lines(_PAY_COLUMNS, progress.status(get_object_or_404(Study, pk=name))["people"])
    )
    return response


def no_tips(_request: Any) -> Any:
    """Label Studio's own route fetches tips from GitHub."""
    return JsonResponse({})


def _act(form: Any, manager: Member) -> None:
    if form["do"] in ("exclude", "restore"):
        team.set_excluded(team.find(form["email"]), form["do"] == "exclude")
    elif form["do"] in ("accepted", "rejected"):
        submission.overrule(
            get_object_or_404(Work, annotation=int(form["annotation"]), state="done"), manager, form["do"]
        )
