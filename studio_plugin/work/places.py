"""A task's places: who may take one, and how many are left. Callers hold the study's lock."""

from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from tasks.models import Task

from studio_plugin.models import ACCEPTED, MOST_REPLACEMENTS, Attempt, Board, Item, Member, Seat, Study, User, Work


class Refused(Exception):
    """The person may not do this; the message tells them why."""


def available(board: Board, user: User) -> QuerySet:
    """The tasks in which this person may take a place."""
    work, seats = Work.objects.filter(item=OuterRef("pk")), Seat.objects.filter(item=OuterRef("pk"))
    holds = (
        work.filter(held_until__gt=timezone.now()).exclude(user=user).values("item").annotate(n=Count("pk")).values("n")
    )
    wanted = board.study.protocol.annotators
    return (
        board.items.filter(state="ready", filled__lt=wanted)
        .filter(~Exists(work.filter(user=user).exclude(state="open")))
        .filter(~Exists(seats) | Exists(seats.filter(Q(user=user) | Q(user=None))))
        .alias(taken=F("filled") + Coalesce(Subquery(holds), 0))
        .filter(taken__lt=wanted)
        .order_by("pk")
    )


def hold(item_id: int, board: Board, user: User) -> None:
    """Keep a place for a person, who holds one task of a project at a time. The clock runs from the first opening."""
    now = timezone.now()
    Work.objects.filter(user=user, held_until__isnull=False, item__board=board).exclude(item=item_id).update(
        held_until=None
    )
    work = Work.objects.get_or_create(item_id=item_id, user=user, defaults={"opened_at": now})[0]
    patience = timedelta(minutes=board.study.quality.abandon_minutes)
    if work.held_until is None and now - work.opened_at > patience:  # back after a long time away
        work.opened_at = now
    work.held_until = now + patience
    work.save()
    take_seat(item_id, user)


def take_seat(item_id: int, user: User) -> None:
    seats = list(Seat.objects.filter(item=item_id))
    if all(seat.user_id != user.pk for seat in seats) and (free := [seat for seat in seats if seat.user_id is None]):
        Seat.objects.filter(pk=free[0].pk).update(user=user)


def pass_on(item_id: int, user_id: int) -> None:
    """If the task is assigned, open this person's place in it to anybody."""
    seats = Seat.objects.filter(item=item_id)
    if not seats.filter(user=user_id).update(user=None) and seats.exists():
        Seat.objects.create(item_id=item_id)


def release_abandoned(board: Board) -> None:
    for work in Work.objects.filter(held_until__lte=timezone.now(), item__board=board):
        Work.objects.filter(pk=work.pk).update(held_until=None)
        pass_on(work.item_id, work.user_id)


def recount(item_id: int, study: Study) -> int:
    """A rejected annotation leaves its place open, but only the first two do. An excluded person's always does."""
    done = Work.objects.filter(item=item_id, state="done")
    counts = done.aggregate(
        all=Count("pk"),
        kept=Count("pk", filter=~by_excluded()),
        accepted=Count("pk", filter=ACCEPTED & ~by_excluded()),
    )
    filled: int = max(counts["accepted"], counts["kept"] - MOST_REPLACEMENTS)
    Item.objects.filter(pk=item_id).update(filled=filled)
    # So that Label Studio's own progress figures agree.
    wanted = study.protocol.annotators
    Task.objects.filter(pk=item_id).update(overlap=wanted + counts["all"] - filled, is_labeled=filled >= wanted)
    return filled


def paid(study: Study, **whose: Any) -> tuple[QuerySet, QuerySet]:
    """What is paid for: accepted annotations; and known-answer tasks, with each training task once it is passed."""
    answered = Q(state="passed") | Q(state="missed", practice__is_training=False)
    return (
        Work.objects.filter(ACCEPTED, item__board__study=study, **whose),
        Attempt.objects.filter(answered, practice__board__study=study, **whose),
    )


def check_may_work(board: Board, member: Member) -> None:
    """Raise `Refused` unless the person may take on one more task of the study."""
    study, user = board.study, member.user
    if member.is_excluded:
        raise Refused("You are no longer part of this study.")
    if member.is_paused:
        raise Refused(
            "Your work is paused, because several check tasks in a row were missed. Please contact your manager."
        )
    cap = member.cap or study.budget.cap
    if cap and Work.objects.filter(user=user, state="done", item__board__study=study).count() >= cap:
        raise Refused(f"You have reached your cap on tasks, which is {cap}. Thank you!")
    if study.budget.limit:
        promised = Work.objects.filter(held_until__gt=timezone.now(), item__board__study=study).exclude(user=user)
        if study.budget.cost(sum(rows.count() for rows in (*paid(study), promised)) + 1) > study.budget.limit:
            raise Refused("The study has reached its budget, so there is no more work. Thank you!")


def by_excluded() -> Q:
    return Q(user__in=Member.objects.filter(is_excluded=True).values("user"))
