"""Choosing what people will check."""

from math import isfinite
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from converters.errors import InputError
from knowns.commands import arguments as a
from knowns.console import say, say_json, warn

if TYPE_CHECKING:
    from analysis.estimates.planning import Quote, Subject


def plan(
    folder: a.Folder,
    budget: Annotated[float, Option(metavar="AMOUNT", help="What the checks may cost in all, with those made so far.")],
    other: Annotated[
        Path | None,
        Argument(metavar="OTHER", help="Another system's study, to check on the same sentences within that budget."),
    ] = None,
    as_json: a.AsJson = False,
) -> None:
    """Choose the outputs that people will check, and print the cost and the margin to expect. Nothing is spent."""
    from analysis.estimates.planning import quotes
    from knowns.study.folder import StudyFolder
    from knowns.study.planning import subject_of, write_plan

    if not isfinite(budget) or budget <= 0:
        raise InputError(f"--budget is {budget:g}; it must be an amount above 0.")
    paths = [folder, other] if other else [folder]
    studies = [StudyFolder.open(path) for path in paths]
    if len({study.folder for study in studies}) < len(studies):
        raise InputError("is given twice. Name two studies, or one.", folder)
    subjects = [subject_of(study) for study in studies]
    found = quotes(subjects, budget)
    for path, study, subject, quote in zip(paths, studies, subjects, found, strict=True):
        write_plan(study, subject, quote)
        _warn_of(path, subject, quote)
    if (cost := sum(quote.cost for quote in found)) > budget:
        warn(f"The checks that have been begun already come to {cost:,.2f}, so nothing is added.")

    if as_json:
        each = [{"study": str(path)} | _figures([quote]) for path, quote in zip(paths, found, strict=True)]
        say_json(_figures(found) | {"seconds_per_check": subjects[0].budget.seconds_per_check, "studies": each})
        return
    for path, subject, quote in zip(paths, subjects, found, strict=True):
        _describe(path, subject, quote)
    if other:
        say(f"Together: {cost:,.2f} of {budget:,.2f}.")
    say(_price(subjects[0]))
    if commands := [f"knowns up {path}" for path, quote in zip(paths, found, strict=True) if quote.tasks]:
        say(f"Next: {', and '.join(commands)}")


def _figures(found: "list[Quote]") -> dict[str, Any]:
    return {
        "pairs": sum(len(quote.tasks) for quote in found),
        "cost": round(sum(quote.cost for quote in found), 2),
        "margin": round(max(quote.margin for quote in found), 4),
        "most": round(sum(quote.most for quote in found), 2),
    }


def _describe(path: Path, subject: "Subject", quote: "Quote") -> None:
    from analysis.labels.checks import people_needed

    if not quote.tasks:
        say(f"{path}: nothing to check. Each output has a verdict already, or is a copy or empty.")
        return
    before = sum(draw.chosen and key in subject.asks for key, draw in subject.answers.plan.items())
    added = f", {len(quote.tasks) - before:,} of them new" if 0 < before < len(quote.tasks) else ""
    say(f"{path}: people will check {len(quote.tasks):,} of {len(subject.outputs):,} outputs{added}.")
    least, most = people_needed([], subject.protocol), subject.protocol.annotators
    if least < most:
        say(f"  People: {least} for each, and up to {most} where they differ.")
        say(f"  Cost: about {quote.cost:,.2f} with training, and {quote.most:,.2f} if they differed on every one.")
    else:
        say(f"  People: {most} for each.\n  Cost: {quote.cost:,.2f} with training.")
    say(f"  Margin: ±{100 * quote.margin:.1f} points, if {quote.at_rate:.0%} of the outputs are harmed.")
    if len(quote.tasks) == len(subject.asks):
        say("  That is every output that needs a person. For a smaller margin, audit more sentences.")


def _warn_of(path: Path, subject: "Subject", quote: "Quote") -> None:
    if dropped := sum(
        draw.chosen and not quote.plan[key].chosen for key, draw in subject.answers.plan.items() if key in subject.asks
    ):
        warn(f"{path}: {dropped:,} outputs of the earlier plan that nobody has checked are no longer chosen.")
    if subject.budget.limit and quote.cost > subject.budget.limit:
        warn(f"{path}: that is over the study's limit of {subject.budget.limit:,.2f}, where work will stop.")


def _price(subject: "Subject") -> str:
    from analysis.labels.acceptance import counting

    budget = subject.budget
    seconds, wage = budget.seconds_per_check, budget.hourly_wage
    price = f"The price rests on an assumed {seconds:g} seconds a check, at {wage:g} an hour."
    times = [check.seconds for check in counting(subject.answers.checks, subject.protocol) if check.seconds]
    if not times:
        return f"{price} Once people have begun, `knowns status` shows the measured time."
    return (
        f"{price} The measured median is {median(times):.0f} seconds, over {len(times):,} checks; "
        "`seconds_per_check` in study.toml sets the price."
    )
