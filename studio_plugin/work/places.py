"""A task's places, and who may take one. Callers hold the study's lock."""

from datetime import timedelta
from decimal import Decimal

from django.db.models import Case, Count, Exists, F, IntegerField, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from studio_plugin.models import Board, Member, Seat, Study, User, Work
from studio_plugin.work import ledger
from studio_plugin.work.access import EXCLUDED, NoTaskLeft, Refused, Stopped

PAUSED = "Your work is paused, because several tasks in a row were missed."


def unfilled(board: Board) -> QuerySet:
    return board.items.filter(state="ready", filled__lt=F("wanted"))


def available(board: Board, user: User) -> QuerySet:
    """The tasks in which this person may take a place, in the order in which they are served."""
    held = Work.objects.filter(held_until__gt=timezone.now())
    for_others = F("unplaced")
    if Seat.objects.filter(item__board=board).exists():
        seats = Seat.objects.filter(item=OuterRef("pk"), is_kept=True)
        waiting = seats.exclude(user__in=unable(board.study)).exclude(
            Exists(held.filter(item=OuterRef("item"), user=OuterRef("user")))
        )
        for_others = Case(
            When(Exists(seats.filter(user=user)), then=0),
            default=for_others + _count(waiting),
            output_field=IntegerField(),
        )
    return (
        _new_to(user, unfilled(board))
        .alias(taken=F("filled") + _count(held.filter(item=OuterRef("pk")).exclude(user=user)) + for_others)
        .filter(taken__lt=F("wanted"))
        .order_by("rank", "pk")
    )


def why_none(board: Board, user: User) -> str:
    """Why `available` is empty."""
    if not unfilled(board).exists():
        return "All tasks of this project are done. Thank you!"
    if not (left := _new_to(user, unfilled(board))).exists():
        return "You have answered or skipped every task that is left. Thank you!"
    if left.filter(seats__is_kept=True).exists() or left.filter(unplaced__gt=0).exists():
        return "The tasks that are left are assigned to other people. Thank you!"
    minutes = board.study.quality.abandon_minutes
    return f"Other people are working on the tasks that are left. Some may be free again in {minutes:g} minutes."


def hold(item_id: int, board: Board, user: User, *, holds_another: bool = True) -> None:
    """Keep a place for a person, who holds one task of a project at a time. The clock runs from the first opening."""
    now, patience = timezone.now(), timedelta(minutes=board.study.quality.abandon_minutes)
    if holds_another:
        held = Work.objects.filter(user=user, held_until__isnull=False, item__board=board)
        held.exclude(item=item_id).update(held_until=None)
    work = Work.objects.filter(item=item_id, user=user).first() or Work(item_id=item_id, user=user, opened_at=now)
    if work.held_until is None and now - work.opened_at > patience:  # back after a long time away
        work.opened_at = now
    work.held_until = now + patience
    work.save()


def vacate(work: Work) -> None:
    """The place is no longer kept for this person. If it is still open, it is for anybody."""
    Seat.objects.filter(item=work.item_id, user=work.user_id).update(is_kept=False)


def release_abandoned(board: Board) -> None:
    for work in Work.objects.filter(held_until__lte=timezone.now(), item__board=board):
        Work.objects.filter(pk=work.pk).update(held_until=None)
        vacate(work)


def cap_of(member: Member, study: Study) -> int | None:
    """The most paid answers that a person may have in the study."""
    visit = member.visit
    caps = member.cap or study.budget.cap, visit and visit.answered_before + visit.invitation.tasks
    return min(filter(None, caps), default=None)


def room(study: Study) -> dict[int, int]:
    """How many more answers each person may give, of those who have a limit or may give none."""
    limited = Q() if study.budget.cap else Q(is_excluded=True) | Q(is_paused=True) | Q(cap__gt=0)
    members = list(Member.objects.filter(limited, participant=None).select_related("participant"))
    paid = ledger.paid_answers(study, user__in=[member.pk for member in members])
    left = {member.pk: max((cap_of(member, study) or 0) - paid[member.pk], 0) for member in members}
    return left | {member.pk: 0 for member in members if member.is_excluded or member.is_paused}


def unable(study: Study) -> list[int]:
    """Those who are excluded, paused or at their cap. For as long as they are, their seats are for anybody."""
    return [user for user, left in room(study).items() if not left]


def check_in_good_standing(member: Member) -> None:
    if member.is_excluded:
        raise Refused(EXCLUDED)
    if member.is_paused:
        raise Refused(PAUSED if member.visit else f"{PAUSED} Please contact your manager.")


def check_may_work(board: Board, member: Member) -> None:
    """Raise `Refused` unless the person may take on one more task of the project."""
    study, user = board.study, member.user
    check_in_good_standing(member)
    if member.visit and member.visit.has_finished:
        raise Stopped("You have finished this study. Thank you!")
    if (cap := cap_of(member, study)) and ledger.paid_answers(study, user=user)[user.pk] >= cap:
        raise Stopped(f"You have reached your cap on tasks, which is {cap}. Thank you!")
    if board.leavers.filter(user=user).exists():
        raise NoTaskLeft("Your tasks in this project have been given to other people. Thank you!")
    if is_over_budget(board, user):
        raise Stopped("The study has reached its budget, so there is no more work. Thank you!")


def is_over_budget(board: Board, user: User) -> bool:
    """Counting what has been earned, the tasks that others have open, and one more for this person."""
    study, budget = board.study, board.study.budget
    if not budget.limit:
        return False
    held = Work.objects.filter(held_until__gt=timezone.now(), item__board__study=study).exclude(user=user)
    kinds = [board.kind, *held.values_list("item__board__kind", flat=True)]
    promised = sum(ledger.price(budget.paid_seconds(kind), budget.hourly_wage) for kind in kinds)
    return ledger.cents(ledger.spent(study) + promised) > Decimal(str(budget.limit))


def _new_to(user: User, items: QuerySet) -> QuerySet:
    return items.filter(~Exists(Work.objects.filter(item=OuterRef("pk"), user=user).exclude(state="open")))


def _count(of_one_item: QuerySet) -> Coalesce:
    return Coalesce(Subquery(of_one_item.values("item").annotate(n=Count("pk")).values("n")), 0)
