"""Batches: with little padding, and with no item that can spoil the rest."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from converters.errors import KnownsError

Item = TypeVar("Item")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)


def batches(sizes: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indexes in order of size, in groups whose padded size stays within the budget."""
    group: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if group and sizes[index] * (len(group) + 1) > budget:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def together_or_alone(
    items: Sequence[Item], work: Callable[[Sequence[Item]], list[Result]], failed: Callable[[Item, str], Result]
) -> list[Result]:
    """The work's results. If it fails, as when memory runs out, each item gets its own try, and `failed` the cause."""
    try:
        return work(items) if items else []
    except (KnownsError, OSError):
        raise
    except Exception as error:
        logger.info("a batch of %d failed", len(items), exc_info=True)
        cause = f"{type(error).__name__}: {error}"
    # Out here, since the traceback holds on to the batch's tensors.
    if len(items) == 1:
        return [failed(items[0], cause)]
    return [result for item in items for result in together_or_alone([item], work, failed)]
