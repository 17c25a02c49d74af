"""Having the judge screen outputs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from converters.io.files import write_json_lines
from converters.io.votes import read_sides
from converters.records.judgements import Judgement
from converters.records.pairs import Pair
from knowns.console import progress
from knowns.study.folder import StudyFolder
from knowns.study.outputs import telling_tokens
from ml_backend.judges.job import JudgeJob, Output
from ml_backend.judges.judge import JudgeOptions
from ml_backend.runtime.workers import Workers, run


def judged(outputs: Sequence[Pair], options: JudgeOptions, cache: Path, workers: Workers) -> Iterator[Judgement]:
    """A judgement for each output, in order. One that the cache has is not judged again, whatever its id."""
    requests = [Output.of(pair) for pair in outputs]
    # In an order of their own, so that the same outputs meet in a batch however the corpus is laid out.
    distinct = sorted(set(requests), key=lambda output: (output.complex.lower(), (output.simple or "").lower()))
    options = options.model_copy(update={"replies": cache.with_suffix(".replies")}) if options.endpoint else options
    with telling_tokens(options.replies), progress("Screening", len(distinct)) as report:
        rows = {row["id"]: row for row in run(JudgeJob(options), distinct, cache, workers, report)}
    for pair, request in zip(outputs, requests, strict=True):
        yield Judgement.model_validate(rows[request.id] | {"id": pair.id})


def screen_study(study: StudyFolder, workers: Workers, device: str) -> None:
    """Write the study's judgements. Where nothing screens, it has none."""
    if not (options := study.judge):
        study.judgements.unlink(missing_ok=True)
        return
    splits, outputs = [], []
    for side in read_sides(study.sides):
        if side.interface == "really-know":
            splits.append(side.split)
            outputs.append(
                Output(id=side.id, complex=side.complex, simple=side.simple, is_unfinished=side.is_unfinished)
            )
    found = judged(outputs, options.model_copy(update={"device": device}), study.work / "judged.sqlite", workers)
    write_json_lines(study.judgements, (j.plain() | {"split": split} for split, j in zip(splits, found, strict=True)))
