"""Pay. The ledger only grows: each entry keeps its rate, and a correction is a further entry.

Callers hold the study's lock.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from django.db.models import Q, Sum

from converters.studio.exports import PROJECTS
from studio_plugin.models import Board, Entry, Practice, Study, User, Work

_EARNINGS = ~Q(kind="payout")


@dataclass(frozen=True)
class Balance:
    """One person's, in one study. Earnings are rounded once, as a whole."""

    tasks: int = 0
    earned: Decimal = Decimal(0)
    paid_out: Decimal = Decimal(0)

    @property
    def owed(self) -> Decimal:
        """Below zero where more was paid out than has been earned."""
        return self.earned - self.paid_out


def price(seconds: float, hourly_wage: float) -> Decimal:
    return round(Decimal(str(seconds)) * Decimal(str(hourly_wage)) / 3600, 6)


def price_in(board: Board) -> Decimal:
    """Of one more answer."""
    return price(board.study.budget.paid_seconds(board.kind), board.study.budget.hourly_wage)


def cents(amount: Decimal) -> Decimal:
    return round(amount, 6).quantize(Decimal("0.01"), ROUND_HALF_UP)  # SQLite sums in floating point


def pay(work: Work, board: Board) -> None:
    _enter_answer(work, board, 1, "")


def take_back(work: Work, board: Board, why: str) -> None:
    """Only for what is wrong with the answer itself. Deleting it, or changing the settings, takes nothing back."""
    if work.is_paid:
        _enter_answer(work, board, -1, f": {why}")


def pay_practice(practice: Practice, user: User) -> None:
    board = practice.board
    board.study.ledger.create(
        user=user,
        kind="practice",
        tasks=1,
        paid_seconds=board.study.budget.paid_seconds(board.kind),
        hourly_wage=board.study.budget.hourly_wage,
        amount=price_in(board),
        note=f"{PROJECTS[board.kind]} {'training' if practice.is_training else 'known-answer'} task",
    )


def adjust(study: Study, user: User, amount: Decimal, note: str) -> None:
    study.ledger.create(user=user, kind="adjustment", amount=amount, note=note)


def record_payout(study: Study, user_id: int, amount: Decimal, note: str) -> None:
    study.ledger.create(user_id=user_id, kind="payout", amount=amount, note=note)


def owed(study: Study, people: Collection[int], through: int | None = None) -> dict[int, Decimal]:
    """`through` is the last entry that a manager has seen. What was earned since is left for the next time."""
    return {user: found.owed for user, found in balances(study, through).items() if user in people and found.owed > 0}


def pay_out(study: Study, people: Collection[int], through: int | None, manager: User) -> dict[int, Decimal]:
    """Mark as paid what these people are owed, and return that."""
    due = owed(study, people, through)
    for user, amount in due.items():
        record_payout(study, user, amount, f"marked as paid by {manager.email}")
    return due


def balances(study: Study, through: int | None = None, **whose: User) -> defaultdict[int, Balance]:
    earnings = _EARNINGS if through is None else _EARNINGS & Q(pk__lte=through)
    rows = study.ledger.filter(**whose).values_list("user").order_by()
    sums = rows.annotate(
        count=Sum("tasks"),
        earned=Sum("amount", filter=earnings, default=0),
        paid_out=Sum("amount", filter=~_EARNINGS, default=0),
    )
    return defaultdict(Balance, {user: Balance(n, cents(earned), cents(out)) for user, n, earned, out in sums})


def spent(study: Study) -> Decimal:
    return Decimal(study.ledger.filter(_EARNINGS).aggregate(all=Sum("amount", default=0))["all"])


def paid_answers(study: Study, **whose: User) -> defaultdict[int, int]:
    """For each person. These alone use up a cap."""
    rows = study.ledger.filter(kind="answer", **whose).values_list("user").order_by()
    return defaultdict(int, rows.annotate(count=Sum("tasks")))


def _enter_answer(work: Work, board: Board, tasks: int, ending: str) -> None:
    Entry.objects.create(
        study=board.study,
        user_id=work.user_id,
        kind="answer",
        tasks=tasks,
        paid_seconds=work.paid_seconds,
        hourly_wage=work.hourly_wage,
        amount=tasks * price(work.paid_seconds, work.hourly_wage),
        note=f"{PROJECTS[board.kind]} task {work.item_id}{ending}",
    )
    work.is_paid = tasks > 0
    Work.objects.filter(pk=work.pk).update(is_paid=work.is_paid)
