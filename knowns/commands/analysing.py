"""From exports and tables to findings. None of these needs more than the base install."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from converters.errors import InputError
from knowns.commands import arguments as a
from knowns.console import list_problems, say, say_json, table, warn

if TYPE_CHECKING:
    from analysis.report.tables import Workbook

_FINDINGS_SAID = 5
_DRAFT = "This is a draft: where nobody has voted, suggested rules stand in."


def convert(
    exports: Annotated[list[Path], Argument(metavar="EXPORT...", help="JSON exports of any of a study's projects.")],
    output: a.Output,
) -> None:
    """Turn Label Studio exports into votes.csv, ratings.csv and pairs.jsonl."""
    from converters.io.safe_csv import write_csv
    from converters.io.votes import write_answers
    from converters.studio.exports import read_exports

    answers = read_exports(exports)
    write_answers(output, answers)
    write_csv(output / "problems.csv", ("where", "reason"), map(asdict, answers.problems))
    counts = f"{len(answers.annotations)} annotations, {len(answers.ratings)} ratings, {len(answers.checks)} checks"
    say(f"Wrote {counts} and {len(answers.sides)} tasks to {output}")
    if answers.problems:
        warn(f"{len(answers.problems)} things could not be read:")
        list_problems(answers.problems, output / "problems.csv")


def analyze(
    folder: Annotated[Path | None, Argument(metavar="DIR", help="The study's folder.")] = None,
    draft: a.Draft = False,
    votes: Annotated[Path | None, Option(help="A votes table, in place of a study.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Where to write. A study's default is its results/.")
    ] = None,
    voting: Annotated[str | None, Option(help="majority, by-word or dawid-skene.")] = None,
    protocol: a.ProtocolName = None,
    min_seconds: Annotated[float | None, Option(help="A faster annotation does not count.")] = None,
    annotators: Annotated[int | None, Option(help="How many people each task was given to.")] = None,
) -> None:
    """Put together what the judge and people said, and write the findings, the tables and the report."""
    from analysis.estimates.unknowns import analyse
    from analysis.report.tables import Workbook
    from knowns.study.answers import open_answers
    from knowns.study.results import holds_a_draft, publish, would_lose

    source, output = votes or folder, output or (folder and folder / "results")
    if not source or not output or (votes and folder):
        raise InputError("Give either a study's folder, or --votes FILE with -o DIR.")
    answers, rules = open_answers(source, protocol, voting=voting, min_seconds=min_seconds, annotators=annotators)
    for warning in answers.warnings:
        warn(warning)
    draft = draft or (not answers.annotations and holds_a_draft(output))
    results = Workbook(analyse(answers, rules, draft=draft), name=folder.resolve().name if folder else "")
    if would_lose(results, output):
        raise InputError("has results, and there is nothing to put in their place. They are left as they are.", output)
    publish(results, output, with_answers=not votes or votes.resolve().parent != output.resolve())
    _say_results(results)
    list_problems(answers.problems, output / "problems.csv")
    say(f"Report: {output / 'report.html'}")


def _say_results(results: "Workbook") -> None:
    from analysis.report.headline import basis_line, count_line, harm_line

    analysis, answers = results.analysis, results.analysis.answers
    if results.judged or results.harm_rate:
        say(harm_line(results))
    if unjudged := len(results.tables["unjudged"].rows):
        warn(f"{unjudged} outputs could not be judged; unjudged.csv says why.")
    for rank, finding in enumerate(results.findings[:_FINDINGS_SAID], start=1):
        say(f"{rank}. {finding.title}: {count_line(finding)}, {basis_line(finding)}")
    if analysis.outcomes or answers.annotations or not results.judged:
        classes = Counter(found.rule_class for found in analysis.rules)
        say(
            f"{len(analysis.outcomes)} complete pairs, {len(analysis.incomplete)} incomplete; "
            f"{len(analysis.rejected)} annotations rejected."
        )
        say(
            f"{classes['known_shouldnt_know']} known shouldn't know, "
            f"{classes['unknown_should_know']} unknown should know."
        )
    if analysis.is_draft:
        say(_DRAFT)
    elif not (answers.annotations or results.findings or results.judged):
        warn("There are no annotations. Run `knowns export` first, or add --draft for automatic suggestions.")


def score(
    corpus: a.Corpus = None,
    complex_file: a.Complex = None,
    simple: a.Simple = None,
    ref: a.References = None,
    as_json: a.AsJson = False,
) -> None:
    """SARI, BLEU and FKGL of a corpus's outputs."""
    from analysis import metrics

    pairs = a.pairs_from(corpus, complex_file, simple, ref)
    scores, signature = metrics.available_scores(pairs), metrics.signature(pairs)
    if empty := [pair.id for pair in pairs if not pair.simple]:
        warn(f"{len(empty)} pairs have no output, and are scored as empty: {', '.join(empty[:10])}")
    if as_json:
        say_json({**scores, "signature": signature})
    else:
        table(list(scores), [list(scores.values())])
        say("SARI and BLEU need references." if scores["sari"] is None else f"Signature: {signature}")
