"""The way in from Prolific, and the way back."""

from typing import Any

from django.contrib import auth
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from users.functions import login

from converters.records.base import digest
from studio_plugin.hooks.guard import refuse
from studio_plugin.models import Invitation, Member
from studio_plugin.work import crowd, ledger
from studio_plugin.work.access import LEAVING, Link, Refused

_COMPLETION = "https://app.prolific.com/submissions/complete?cc="
_A_YEAR = 365 * 24 * 3600


@require_GET
@never_cache
def join(request: Any, secret: str) -> Any:
    prolific_id = request.GET.get("PROLIFIC_PID", "").strip()
    try:
        if not (invitation := Invitation.objects.filter(secret=secret).first()):
            raise Refused("This link leads to no study. Please open the study from your Prolific account.")
        cookie = f"knowns_{digest(invitation.study_id, prolific_id.lower())}"
        known = request.GET.get("key") or request.COOKIES.get(cookie, "")
        user, key = crowd.admit(invitation, prolific_id, known, request.user)
        response = redirect(_place_of(Member.of(user)))
    except Refused as refusal:
        return refuse(request, refusal)
    if request.user.pk != user.pk:
        auth.logout(request)
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    response.set_cookie(cookie, key, _A_YEAR, secure=request.is_secure(), httponly=True, samesite="Lax")
    return response


@require_GET
@never_cache
def leave(request: Any) -> Any:
    member = Member.of(request.user) if request.user.is_authenticated else None
    try:
        if not (member and (visit := member.visit)):
            raise Refused("Please open the study from your Prolific account.")
        if not (code := crowd.leaving_code(member)):
            return redirect(_place_of(member))
    except Refused as refusal:
        return refuse(request, refusal)
    earned = ledger.balances(visit.invitation.study, user=member.user)[member.pk].earned
    shown = {"code": code, "url": _COMPLETION + code, "has_finished": visit.has_finished, "earned": earned}
    return render(request, "studio_plugin/leaving.html", shown)


def _place_of(member: Member) -> str:
    if crowd.leaving_code(member) or not member.visit:
        return LEAVING.url
    return Link.to_stream(crowd.board_of(member.visit.invitation), "").url
