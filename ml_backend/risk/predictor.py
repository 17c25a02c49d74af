"""A calibrated risk of failure, with reasons that point at words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from converters.io.corpus import unusable
from converters.records.pairs import Candidate, Pair
from converters.text.words import quote, words
from ml_backend.risk.evidence import Evidence, gather
from ml_backend.risk.unknowns import Lessons
from ml_backend.syntax.parser import Parser

LEAST_OF_EACH = 15
"""Fewer failures than this, or fewer successes, cannot calibrate a probability."""
EXPLAIN_FROM = 0.3

_CHUNK = 64
_WORDING = {
    "left-out": "“{old}” was left out",
    "faulty-synonym": "“{old}” became “{new}”, which may not mean the same",
    "added": "“{new}” was added, and the original does not say it",
    None: "the sentence was rearranged at “{new}”",
}

Report = Callable[[int, int], None]


@dataclass(frozen=True)
class Predictor:
    """With too few judged outputs there is no `model`, and so no risk; the reasons need none."""

    parser: Parser
    lessons: Lessons
    model: Any
    notes: list[str]

    @classmethod
    def learn(cls, rated: Sequence[Pair], lessons: Lessons, report: Report) -> Self:
        parser, judged = Parser(), list({(p.complex, p.simple): p for p in (*lessons.judged, *rated)}.values())
        notes = [f"Not learnt from: pair {pair.id}, because {reason}." for pair in judged if (reason := _refusal(pair))]
        judged = [pair for pair in judged if not _refusal(pair)]
        failures = sum(bool(pair.failed) for pair in judged)
        if min(failures, len(judged) - failures) < LEAST_OF_EACH:
            notes.append(
                f"Too few examples for a probability: {failures} failures and "
                f"{len(judged) - failures} successes were judged, "
                f"and {LEAST_OF_EACH} of each are needed. Every `risk` is null. "
                "Have more outputs rated, or add --rated."
            )
            return cls(parser, lessons, None, notes)
        rows = [row(pair, found, lessons) for pair, found in examine(judged, parser, report) if found]
        return cls(parser, lessons, fit(rows, [bool(pair.failed) for pair in judged]), notes)

    def predict(self, pairs: Sequence[Pair], report: Report) -> Iterator[dict[str, Any]]:
        for pair, found in examine(pairs, self.parser, report):
            if found is None:
                yield {"id": pair.id, "risk": None, "reasons": [], "problem": _refusal(pair)}
                continue
            risk = None
            if self.model:
                risk = round(float(self.model.predict_proba([row(pair, found, self.lessons)])[0, 1]), 4)
            yield {"id": pair.id, "risk": risk, "reasons": list(self._reasons(pair, found, risk))}

    def _reasons(self, pair: Pair, found: Evidence, risk: float | None) -> Iterator[dict[str, Any]]:
        for candidate, sightings in self.lessons.applying(found.candidates):
            harmful = sum(sighting.harmful for sighting in sightings)
            text = (
                f"“{candidate.rule}” is a confirmed unknown: "
                f"in {len(sightings)} pairs of the study, and harmful in {harmful}"
            )
            yield _reason("unknown", text, candidate) | {"pairs": len(sightings), "harmful": harmful}
        if risk is not None and risk < EXPLAIN_FROM:
            return
        for suspect in found.suspects[:3]:
            if suspect.weight >= found.suspects[0].weight / 2:
                edit, kind = suspect.candidate, suspect.failure_type
                old, new = quote(pair.complex, edit.complex_spans), quote(pair.simple or "", edit.simple_spans)
                yield _reason(kind or "rearranged", _WORDING[kind].format(old=old, new=new), edit)
        if risk is not None and not found.suspects:
            spans = {"complex_spans": [], "simple_spans": [(0, len(pair.simple or ""))]}
            yield {
                "type": "unchanged",
                "text": "no word was changed, and such outputs often failed in the examples",
                **spans,
            }


def examine(pairs: Sequence[Pair], parser: Parser, report: Report) -> Iterator[tuple[Pair, Evidence | None]]:
    for start in range(0, len(pairs), _CHUNK):
        chunk = pairs[start : start + _CHUNK]
        found = iter(gather([pair for pair in chunk if not _refusal(pair)], parser))
        yield from ((pair, None if _refusal(pair) else next(found)) for pair in chunk)
        report(start + len(chunk), len(pairs))


def row(pair: Pair, found: Evidence, lessons: Lessons) -> list[float]:
    return list((found.figures | lessons.figures(found.candidates, pair.complex)).values())


def fit(rows: Sequence[Sequence[float]], failed: Sequence[bool]) -> Any:
    """Logistic regression, whose probabilities are calibrated by how it is fitted."""
    return make_pipeline(StandardScaler(), LogisticRegression(C=0.1)).fit(np.array(rows), failed)


def _refusal(pair: Pair) -> str | None:
    return unusable(pair) or (None if words(pair.simple or "") else "its output has no words")


def _reason(kind: str, text: str, candidate: Candidate) -> dict[str, Any]:
    return {"type": kind, "text": text} | candidate.model_dump(include={"rule", "complex_spans", "simple_spans"})
