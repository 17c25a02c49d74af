"""Having a model write the outputs that a corpus lacks."""

from collections.abc import Sequence
from pathlib import Path

from converters.records.pairs import Pair
from knowns.console import progress, warn
from ml_backend.options import Options
from ml_backend.pipeline import Writing
from ml_backend.runtime.workers import Workers, run
from ml_backend.systems.system import Output, Written


def with_outputs(pairs: Sequence[Pair], options: Options, cache: Path, workers: Workers) -> list[Pair]:
    """Each output goes into `cache` as it comes, and is never asked for again."""
    job = Writing(options)
    requests = {pair.id: job.request(pair) for pair in pairs if options.model and not pair.simple}
    if not (distinct := list(dict.fromkeys(requests.values()))):
        return list(pairs)
    try:
        with progress("Writing", len(distinct)) as report:
            rows = list(run(job, distinct, cache, workers, report))
    finally:
        if job.paid:
            read, written = map(sum, zip(*job.paid, strict=True))
            warn(f"Tokens used: {read:,} read and {written:,} written, for {len(job.paid):,} new answers.")
    outputs = {request: Output(*row["output"]) for request, row in zip(distinct, rows, strict=True)}
    return [Written.of(pair, outputs[requests[pair.id]]) if pair.id in requests else pair for pair in pairs]
