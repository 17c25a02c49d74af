"""Two systems, side by side."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from knowns.commands import arguments as a
from knowns.console import say, say_json, table

_DRAFT = "This is a draft: where nobody has voted, suggested rules stand in."


def compare(
    first: Annotated[Path, Argument(metavar="A", help="The earlier study, or its results.")],
    second: Annotated[Path, Argument(metavar="B", help="The later one.")],
    draft: a.Draft = False,
    output: Annotated[Path | None, Option("--output", "-o", help="A CSV file for every difference.")] = None,
    as_json: a.AsJson = False,
) -> None:
    """Show what B fixed, kept and newly broke, judging both by A's protocol and thresholds."""
    from analysis.estimates import comparison
    from converters.io.safe_csv import write_csv
    from knowns.study.answers import open_answers

    (before, protocol), (after, _) = open_answers(first), open_answers(second)
    drafts = (draft or not before.annotations, draft or not after.annotations)
    found = comparison.compare(before, after, protocol, drafts)
    rows = [asdict(difference) | {"draft": found.is_draft} for difference in found.differences]
    if output:
        write_csv(output, ("split", "pair", "what", "rule", "change", "harmful", "draft"), rows)
    if as_json:
        say_json(asdict(found))
        return
    changes = ("fixed", "kept", "broke")
    counts: Counter[tuple[str, str]] = Counter((difference.what, difference.change) for difference in found.differences)
    say(
        f"{found.pairs} pairs are complete in both, and {found.left_out} "
        f"in only one; {found.judged} have a verdict in both."
    )
    if found.is_draft:
        say(_DRAFT)
    names = {
        "failure": "Failures",
        "known_shouldnt_know": "Known shouldn't know",
        "unknown_should_know": "Unknown should know",
    }
    table(
        ("", "Fixed", "Kept", "Newly broken"),
        ([name, *(counts[what, c] for c in changes)] for what, name in names.items()),
    )
    for change, title in zip(changes, ("Fixed", "Kept", "Newly broken"), strict=True):
        rules = Counter(
            (not d.harmful, names[d.what], d.rule) for d in found.differences if d.change == change and d.rule
        )
        if best := sorted(rules, key=lambda key: (key[0], -rules[key]))[:8]:
            table(
                (title, "Class", "Pairs", ""),
                ((key[2], key[1], rules[key], "" if key[0] else "harmful") for key in best),
            )
