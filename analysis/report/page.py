"""The results folder: CSV tables, `summary.json`, and one HTML report that works offline."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from analysis.estimates.patterns import MIN_PAIRS, UnknownGroup, floor, leads, to_fix_first
from analysis.estimates.unknowns import ClassedRule
from analysis.report.summary import summary
from analysis.report.tables import Workbook
from converters.io.files import write_json, write_text
from converters.io.safe_csv import write_csv
from converters.text.highlights import Piece, pieces
from converters.text.rules import RuleSide, Slot, parse_rule, side_words
from converters.text.words import literal, overlaps

MOST_RULES = 4000
MOST_ROWS = 200

_CLASSES = {
    "NP": "a noun phrase",
    "VP": "a verb phrase",
    "PP": "a prepositional phrase",
    "S": "a clause",
    "SBAR": "a subordinate clause",
    "ADJP": "an adjective phrase",
    "ADVP": "an adverb phrase",
    "NNP": "a name",
    "NN": "a noun",
    "VB": "a verb",
    "JJ": "an adjective",
    "RB": "an adverb",
    "CD": "a number",
}
_VERBS = {"substitute": "replace", "delete": "leave out", "insert": "add", "move": "move", "split": "split"}


def write_results(results: Workbook, folder: Path) -> None:
    figures = summary(results)
    for name, table in results.tables.items():
        write_csv(folder / f"{name}.csv", table.columns, table.rows)
    write_text(folder / "report.html", render(results, figures))
    write_json(folder / "summary.json", figures)


def render(results: Workbook, figures: dict[str, Any]) -> str:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"percent": _percent, "in_words": in_words, "distinct": _one_a_pair}
    templates.globals |= {"sentences": _sentences, "salient": _salient}
    return templates.get_template("report.html").render(
        summary=figures,
        draft=figures["draft"],
        tables={name: table.rows for name, table in results.tables.items()},
        first=to_fix_first(results.patterns),
        leads=leads(results.patterns),
        unknowns=results.unknowns,
        coverages=results.coverages,
        floor=floor(results.analysis),
        limits={"rules": MOST_RULES, "rows": MOST_ROWS, "pairs": MIN_PAIRS},
    )


def in_words(finding: UnknownGroup) -> str:
    """`[JJ,1] → ∅` as "leave out an adjective"."""
    rule, kind = parse_rule(finding.name), finding.places[0].kind
    if kind == "split":
        joint = side_words(rule.complex)
        return "split a sentence" + (f" at {_phrase(tuple(joint))}" if joint else "")
    if kind == "move":
        is_earlier = rule.complex[0] == rule.simple[-1] == Slot("X", 1) and len(rule.complex) > 1
        moved = _phrase(rule.complex[1:] if is_earlier else rule.complex[:-1])
        return f"move {moved}" + ("" if moved == "several words" else " earlier" if is_earlier else " later")
    return f"{_VERBS[kind]} " + " with ".join(_phrase(side) for side in (rule.complex, rule.simple) if side)


def _phrase(side: RuleSide) -> str:
    if len(side) == 1 and isinstance(side[0], Slot):
        return _CLASSES.get(side[0].label, "several words")
    return "“" + " ".join("…" if isinstance(part, Slot) else literal(part) for part in side) + "”"


def _percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def _one_a_pair(places: Iterable[ClassedRule]) -> list[ClassedRule]:
    return list({place.outcome: place for place in reversed(list(places))}.values())[::-1]


def _sentences(place: ClassedRule) -> list[tuple[str, list[Piece]]]:
    """The pair's three sentences, with the rule's words marked in the two that it is about."""
    side, candidate = place.side_rules.side, place.candidate
    if side is None:
        return []
    old, new = (candidate.complex_spans, candidate.simple_spans) if candidate else ((), ())
    texts = {"really-know": ("Model", side.output), "should-know": ("Reference", side.reference)}
    texts[side.interface] = texts[side.interface][0], side.simple
    shown = [(name, pieces(text, new if key == side.interface else ())) for key, (name, text) in texts.items() if text]
    return [("Original", pieces(side.complex, old)), *shown]


def _salient(place: ClassedRule) -> list[Any]:
    side, candidate = place.side_rules.side, place.candidate
    return [row for row in side.saliency if overlaps([row.span], candidate.simple_spans)] if side and candidate else []
