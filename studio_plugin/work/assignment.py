"""Sharing out tasks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet

from studio_plugin.models import Board, Seat, User, Work


@dataclass(frozen=True)
class Shares:
    tasks: Counter[str]
    unplaced: int
    """Places for which none of the people was left, since a person does a task only once."""


def assign(board: Board, items: QuerySet, people: Sequence[User], leaver: User | None = None) -> Shares:
    """Share the tasks' open places evenly, in place of earlier assignments; or share only those of a leaver.

    With no people, the places go back to the common pool.
    """
    with transaction.atomic():
        board.study.lock()
        wanted = board.study.protocol.annotators
        items = items.filter(filled__lt=wanted).exclude(state="idle").order_by("pk")
        barred: dict[int, set[int]] = defaultdict(set)
        for item, user in Work.objects.filter(item__in=items).exclude(state="open").values_list("item", "user"):
            barred[item].add(user)

        seats = Seat.objects.filter(item__in=items)
        if leaver:
            places = {
                i: 1 for i in seats.filter(user=leaver).values_list("item", flat=True) if leaver.pk not in barred[i]
            }
            for item, user in seats.values_list("item", "user"):
                barred[item].add(user)
            done = Work.objects.filter(user=leaver).exclude(state="open").values("item")
            seats.filter(user=leaver).exclude(item__in=done).delete()
        else:
            places = {item: wanted - filled for item, filled in items.values_list("pk", "filled")}
            seats.delete()

        load: Counter[str] = Counter()
        new, unplaced = [], 0
        for item, count in places.items():
            free = [person for person in people if person.pk not in barred[item] and person != leaver]
            chosen = sorted(free, key=lambda person: load[person.email])[:count]
            load.update(person.email for person in chosen)
            unplaced += count - len(chosen)
            new += [Seat(item_id=item, user=person) for person in chosen or ([None] if leaver else [])]
        Seat.objects.bulk_create(new, batch_size=500)
        _drop_holds_without_a_seat(board, leaver)
        return Shares(load, unplaced if people else 0)


def _drop_holds_without_a_seat(board: Board, leaver: User | None) -> None:
    for work in Work.objects.filter(item__board=board, held_until__isnull=False):
        seated = set(Seat.objects.filter(item=work.item_id).values_list("user", flat=True))
        if (seated and work.user_id not in seated) or (leaver and work.user_id == leaver.pk):
            Work.objects.filter(pk=work.pk).update(held_until=None)
