"""Having a model write the outputs that a corpus lacks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from converters.records.pairs import Pair
from knowns.console import progress, warn
from ml_backend.options import Options
from ml_backend.pipeline import Writing
from ml_backend.runtime.workers import Workers, kept_rows, run
from ml_backend.systems.system import Output, Written


def with_outputs(pairs: Sequence[Pair], options: Options, cache: Path, workers: Workers) -> list[Pair]:
    """Each output goes into `cache` as it comes, and is never asked for again."""
    job = Writing(options)
    requests = {pair.id: job.request(pair) for pair in pairs if options.model and not pair.simple}
    if not (distinct := list(dict.fromkeys(requests.values()))):
        return list(pairs)
    with telling_tokens(cache if options.endpoint else None), progress("Writing", len(distinct)) as report:
        rows = list(run(job, distinct, cache, workers, report))
    outputs = {request: Output(*row["output"]) for request, row in zip(distinct, rows, strict=True)}
    return [Written.of(pair, outputs[requests[pair.id]]) if pair.id in requests else pair for pair in pairs]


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
