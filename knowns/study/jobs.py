"""Running a job on a corpus, with its progress and its cost in sight."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from converters.records.base import digest
from converters.records.pairs import Pair
from knowns.console import progress, warn
from ml_backend.runtime.workers import Work, Workers, kept_rows, run


def rows_of(job: Work, requests: Sequence[Pair], label: str, cache: Path, workers: Workers) -> list[dict[str, Any]]:
    """A row for each request. Equal ones are worked on once, and those without an id are named by what they hold."""
    named = [each.model_copy(update={"id": each.id or digest(each.model_dump_json())}) for each in requests]
    # In an order of their own, so that the same ones meet in a batch however the corpus is laid out.
    distinct = sorted(dict.fromkeys(named), key=lambda each: (each.complex.lower(), (each.simple or "").lower()))
    with progress(label, len(distinct)) as report:
        rows = dict(zip(distinct, list(run(job, distinct, cache, workers, report)), strict=True))
    return [rows[each] for each in named]


@contextmanager
def telling_tokens(cache: Path | None) -> Iterator[None]:
    """Say what the endpoint's replies that are added to this cache have cost, however the block ends."""

    def totals() -> list[int]:
        paid = [row["tokens"] for row in kept_rows(cache) if any(row["tokens"])] if cache else []
        return [sum(read for read, _ in paid), sum(written for _, written in paid), len(paid)]

    before = totals()
    try:
        yield
    finally:
        read, written, answers = (now - then for now, then in zip(totals(), before, strict=True))
        if answers:
            warn(f"Tokens used: {read:,} read and {written:,} written, for {answers:,} new answers.")
