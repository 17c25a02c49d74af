"""Two systems, side by side."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from knowns.commands import arguments as a
from knowns.console import say, say_json, table, warn

if TYPE_CHECKING:
    from analysis.estimates.comparison import Comparison

_MOST_ROWS = 8


def compare(
    first: Annotated[Path, Argument(metavar="A", help="The earlier study, or its results.")],
    second: Annotated[Path, Argument(metavar="B", help="The later one.")],
    draft: a.Draft = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="FILE.html for a page, or a CSV file for every difference."),
    ] = None,
    as_json: a.AsJson = False,
) -> None:
    """Say which of two systems harms the meaning less, and show what B fixed, kept and newly broke."""
    from analysis.estimates import comparison
    from analysis.report import comparison_words as words
    from analysis.report.comparison_page import write_page
    from knowns.study.answers import open_answers

    (before, protocol), (after, _) = open_answers(first), open_answers(second)
    names = _names(first, second)
    for name, answers in zip(names, (before, after), strict=True):
        for warning in answers.warnings:
            warn(f"{name}: {warning}")
    found = comparison.compare(before, after, protocol, draft=draft)
    if output and output.suffix.lower() in (".html", ".htm"):
        write_page(output, found, names)
    elif output:
        _write_table(output, found)
    if as_json:
        say_json(words.figures(found))
        return

    say(words.scope(found))
    if rows := words.measures(found):
        table(("", *names), rows)
    if findings := words.finding_counts(found)[:_MOST_ROWS]:
        table(("Outputs with each leading finding", *names), findings)
    _list_changes(found)
    if output:
        say(f"Wrote {output}\n")
    say("\n".join([f"Verdict: {words.headline(found, names)}", *words.reasons(found, names)]))


def _names(first: Path, second: Path) -> tuple[str, str]:
    """The studies' own names, unless those are the same."""
    a, b = (
        next(part for part in reversed(path.resolve().parts) if part not in ("results", "votes.csv"))
        for path in (first, second)
    )
    return (a, b) if a != b else (f"A ({first})", f"B ({second})")


def _write_table(path: Path, found: "Comparison") -> None:
    from converters.io.safe_csv import write_csv

    rows = [asdict(difference) | {"draft": found.is_draft} for difference in found.differences]
    rows += [
        {"split": o.before.side.split, "pair": o.before.side.id, "what": "harm", "change": o.change}
        | {"harmful": True, "draft": o.basis == "machine"}
        for o in found.outputs
    ]
    write_csv(path, ("split", "pair", "what", "rule", "change", "harmful", "draft"), rows)


def _list_changes(found: "Comparison") -> None:
    from analysis.report.comparison_words import CHANGES, DRAFT, counts, rule_counts

    if rows := counts(found):
        table(("", *CHANGES.values()), rows)
    for change, title in CHANGES.items():
        if rules := rule_counts(found, change)[:_MOST_ROWS]:
            table((title, "Class", "Pairs", ""), rules)
    if found.is_draft:
        say(DRAFT)
