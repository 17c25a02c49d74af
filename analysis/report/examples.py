"""An output as the report shows it: its texts with the fault marked, and all that is known of the fault."""

from dataclasses import dataclass

from analysis.estimates.findings import Finding
from analysis.estimates.unknowns import Analysis, ClassedRule
from analysis.labels.faults import Case
from converters.records.pairs import PairKey, Saliency, Side
from converters.text.highlights import Piece, pieces
from converters.text.words import Span, overlaps


@dataclass(frozen=True)
class Example:
    key: PairKey
    texts: list[tuple[str, list[Piece]]]
    saliency: list[Saliency]
    reason: str = ""
    said: str = ""
    rule: str = ""
    notes: tuple[str, ...] = ()


def examples(finding: Finding, analysis: Analysis) -> list[Example]:
    if finding.unknown:
        places = {place.outcome.key: place for place in reversed(finding.unknown.places)}
        return [of_rule(places[case.key]) for case in finding.cases]
    return [_of_case(case, analysis.answers.sides.get(("really-know", *case.key))) for case in finding.cases]


def of_rule(place: ClassedRule) -> Example:
    """The pair's three sentences, with the rule's words marked in the two that it is about."""
    side, (old, new), verdict = place.side_rules.side, place.spans, place.outcome.verdict
    notes = []
    if verdict and verdict.failed:
        notes.append("It is below this system's average." if verdict.by == "metrics" else "It is a failure.")
    if side is None:
        return Example(place.outcome.key, [], [], said=place.voted.said, rule=place.rule, notes=tuple(notes))
    if place.candidate and place.candidate.support is not None:
        notes.append(f"{place.candidate.support} of {len(side.references)} references make this edit.")
    texts = {"really-know": ("Output", side.output), "should-know": ("Reference", side.reference)}
    texts[side.interface] = texts[side.interface][0], side.simple
    shown = [(name, pieces(text, new if key == side.interface else ())) for key, (name, text) in texts.items() if text]
    shown.insert(0, ("Source", pieces(side.complex, old)))
    return Example(place.outcome.key, shown, _salient(side, new), "", place.voted.said, place.rule, tuple(notes))


def _of_case(case: Case, side: Side | None) -> Example:
    if side is None:
        return Example(case.key, [], [], case.text, case.said)
    texts = [("Source", pieces(side.complex, case.complex_spans)), ("Output", pieces(side.simple, case.simple_spans))]
    return Example(case.key, texts, _salient(side, case.simple_spans), case.text, case.said)


def _salient(side: Side, spans: tuple[Span, ...]) -> list[Saliency]:
    return [row for row in side.saliency if overlaps([row.span], spans)][:3]
