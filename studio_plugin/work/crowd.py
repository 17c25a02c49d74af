"""Participants from Prolific: the link that admits them, their account, and the code with which they leave."""

import hashlib
import re
import secrets
from decimal import Decimal
from typing import Any

from django.db import transaction

from converters.errors import InputError
from converters.studio.exports import PROJECTS
from studio_plugin.models import Board, Invitation, Member, Participant, Study, User
from studio_plugin.work import ledger, places, team
from studio_plugin.work.access import Refused

DEFAULTS = {"tasks": 20, "places": 100}
_RETURN_IT = "Please return your submission on Prolific."


@transaction.atomic
def invite(study: Study, code: str, **terms: Any) -> Invitation:
    """The invitation with this completion code. Asking again keeps its link, and changes only the terms given."""
    study.lock()
    invitation: Invitation | None = study.invitations.filter(completion_code=code, is_revoked=False).first()
    if not invitation:
        kind = "check" if study.boards.filter(kind="check").exists() else "really-know"
        drawn = {"secret": secrets.token_urlsafe(24), "screen_out_code": secrets.token_hex(4).upper()}
        invitation = Invitation(study=study, completion_code=code, kind=kind, **drawn, **DEFAULTS)
    for name, value in terms.items():
        setattr(invitation, name, value)
    if not study.boards.filter(kind=invitation.kind).exists():
        raise InputError(f"The study has no {PROJECTS[invitation.kind]} project on this server.")
    if invitation.screen_out_code == code:
        raise InputError("The screen-out code must differ from the completion code.")
    invitation.save()
    return invitation


def link(invitation: Invitation) -> str:
    """Prolific fills in the three placeholders."""
    query = "&".join(f"{name}={{{{%{name}%}}}}" for name in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"))
    return f"{_door(invitation)}?{query}"


def board_of(invitation: Invitation) -> Board:
    if not (board := invitation.study.boards.filter(kind=invitation.kind).order_by("pk").last()):
        raise Refused(f"This study has closed. {_RETURN_IT}")
    return board  # type: ignore[no-any-return]


@transaction.atomic
def admit(invitation: Invitation, prolific_id: str, key: str, logged_in: User) -> tuple[User, str]:
    """The account of whoever opened the link, and the key for their browser to keep."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", prolific_id):
        raise Refused("This link has no Prolific id in it. Please open the study from your Prolific account.")
    study = invitation.study
    study.lock()
    invitation.refresh_from_db()
    email = f"{prolific_id}@{study.name}.prolific.invalid".lower()
    visit = Participant.objects.filter(member__user__email=email, invitation__study=study).first()
    if not visit:
        _check_has_room(invitation)
        member = team.create(email)
        visit = Participant(member=member, invitation=invitation, prolific_id=prolific_id)
        return member.user, _new_key(visit)
    has_key = secrets.compare_digest(visit.key_digest, _digest(key))
    if not (has_key or logged_in.pk == visit.pk):
        raise Refused(
            "This Prolific id has begun the study in another browser. Please go on there, "
            "or send the researcher a message on Prolific, and they can give you a new link."
        )
    if invitation.pk > visit.invitation_id:  # a later round, with its own codes and count
        _check_has_room(invitation)
        visit.invitation, visit.has_finished = invitation, False
        visit.answered_before = ledger.paid_answers(study, user=visit.pk)[visit.pk]
        visit.save()
    return visit.member.user, key if has_key else _new_key(visit)


def readmit(visit: Participant) -> str:
    """A link of their own, for someone who has lost the browser in which they began."""
    return f"{_door(visit.invitation)}?PROLIFIC_PID={visit.prolific_id}&key={_new_key(visit)}"


def note(member: Member, board: Board, *, is_fault: bool) -> None:
    """Nobody watches over a participant, so failed tries, skips and rejected answers in a row pause them."""
    if visit := member.visit:
        visit.faults_in_a_row = visit.faults_in_a_row + 1 if is_fault else 0
        visit.save()
        if visit.faults_in_a_row >= board.study.quality.pause_after:
            Member.objects.filter(pk=member.pk).update(is_paused=True)


@transaction.atomic
def finish(visit: Participant) -> None:
    """They have earned the completion code. Prolific pays its reward, so that much is no longer owed."""
    invitation = visit.invitation
    invitation.study.lock()
    if Participant.objects.filter(pk=visit.pk, has_finished=False).update(has_finished=True) and invitation.reward:
        ledger.record_payout(invitation.study, visit.pk, Decimal(str(invitation.reward)), "Prolific's reward")


def leaving_code(member: Member) -> str | None:
    """None while they have work to do."""
    if not (visit := member.visit):
        return None
    if visit.has_finished:
        return str(visit.invitation.completion_code)
    return str(visit.invitation.screen_out_code) if member.is_paused or member.is_excluded else None


def prolific_ids(study: Study) -> dict[int, str]:
    return dict(Participant.objects.filter(invitation__study=study).values_list("pk", "prolific_id"))


def _check_has_room(invitation: Invitation) -> None:
    if invitation.is_revoked:
        raise Refused(f"This link has been closed. {_RETURN_IT}")
    if invitation.participants.count() >= invitation.places:
        raise Refused(f"This study is full. {_RETURN_IT}")
    board = board_of(invitation)
    if not places.available(board, None).exists() or places.is_over_budget(board, None):
        raise Refused(f"This study has no work left. {_RETURN_IT}")


def _door(invitation: Invitation) -> str:
    return f"/knowns/join/{invitation.secret}"


def _new_key(visit: Participant) -> str:
    key = secrets.token_urlsafe(24)
    visit.key_digest = _digest(key)
    visit.save()
    return key


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
