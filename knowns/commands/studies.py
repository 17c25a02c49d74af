"""Making a study and its tasks."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from converters.errors import InputError
from converters.extras import require
from converters.records.checking import checking
from knowns.commands import arguments as a
from knowns.console import list_problems, say, warn

if TYPE_CHECKING:
    from knowns.study.folder import StudyFolder
    from knowns.study.selection import Selection


def init(
    folder: a.Folder,
    valid: Annotated[Path | None, Option(metavar="CORPUS", help="The validation pairs.")] = None,
    test: Annotated[Path | None, Option(metavar="CORPUS", help="The test pairs.")] = None,
    valid_simple: Annotated[Path | None, Option(help="The model's validation outputs, one a line.")] = None,
    test_simple: Annotated[Path | None, Option(help="The model's test outputs, one a line.")] = None,
    corpus: Annotated[Path | None, Option(help="One corpus, to be divided into the two splits.")] = None,
    simple: a.Simple = None,
    model: a.Model = None,
    endpoint: a.Endpoint = None,
    saliency_model: a.SaliencyModel = None,
    prompt: a.Prompt = None,
    system_prompt: a.SystemPrompt = None,
    judge: a.JudgeName = None,
    judge_endpoint: a.JudgeEndpoint = None,
    ppdb: a.RuleFiles = None,
    protocol: a.ProtocolName = None,
    sample: Annotated[int | None, Option(min=0, help="Pairs to draw from each split.")] = None,
    earlier: Annotated[
        Path | None, Option("--from", metavar="OLD", help="Reuse this study's settings, accounts and answers.")
    ] = None,
) -> None:
    """Start a study: write its study.toml."""

    from converters.records.base import FORMAT
    from knowns.study.answers import gather
    from knowns.study.folder import StudyFolder, as_setting, with_judge, with_model
    from knowns.study.inheritance import inherit, inherited_settings
    from knowns.study.settings import Settings

    old = StudyFolder.open(earlier) if earlier else None
    if not (old or corpus or (valid and test)):
        raise InputError("A study needs --corpus CORPUS, or --valid CORPUS and --test CORPUS.")
    values: dict[str, Any] = inherited_settings(old) if old else {"format": FORMAT, "data": {}, "model": {}}
    outputs = {"simple": simple, "valid_simple": valid_simple, "test_simple": test_simple}
    paths = {"corpus": corpus, "valid": valid, "test": test, **outputs}
    if any((model, endpoint, prompt, system_prompt, *paths.values())):  # the old outputs are another model's
        values["data"] |= dict.fromkeys(outputs, "")
    values["data"] |= {"valid": "", "test": ""} if corpus else {"corpus": ""} if valid or test else {}
    values["data"] |= {name: as_setting(path, folder) for name, path in paths.items() if path}
    values["data"] |= {"ppdb": [as_setting(path, folder) for path in ppdb]} if ppdb else {}
    values["data"] |= {"sample": sample} if sample is not None else {}
    values["model"] = with_model(values["model"], folder, model, endpoint, saliency_model, prompt, system_prompt)
    values["model"] = with_judge(values["model"], folder, judge, judge_endpoint)
    if protocol and protocol != values.get("protocol", {}).get("name"):
        values["protocol"] = {"name": protocol}
    with checking():
        settings = Settings.model_validate(values)

    answers = gather(old) if old else None
    study = StudyFolder.create(folder, settings)
    if old and model and any(pair.simple for pair in study.pairs("test")) and not any(paths.values()):
        warn(
            f"The corpus has its own outputs, so {model} will not write new ones. "
            "Give corpora without a `simple` column."
        )
    if old and answers:
        inherit(study, old, answers)
        say(
            f"{len(answers.annotations)} annotations and {len(answers.ratings)} "
            "ratings count here wherever their sentences are unchanged."
        )
    say(f"Wrote {folder / 'study.toml'}. Next: knowns prepare {folder}")


def prepare(
    folder: a.Folder, workers: a.WorkerCount = None, scheduler: a.Scheduler = None, device: a.Device = "auto"
) -> None:
    """Generate missing outputs, explain and screen each pair, write the tasks, and print the budget."""
    from knowns.study.folder import StudyFolder

    study = StudyFolder.open(folder)
    training = study.training() if study.settings.protocol.pass_mark else []
    practice = sum(task.interface != "check" for task in training + study.known_answers())
    selection = make_tasks(study, workers, scheduler, device)
    _say_budget(study, selection, practice)
    list_left_out(study, selection)


def make_tasks(study: "StudyFolder", count: int | None, scheduler: str | None, device: str) -> "Selection":
    require("backend")
    from knowns.study.preparation import explain_study
    from knowns.study.screening import screen_study
    from knowns.study.selection import write_tasks
    from ml_backend.pipeline import release_models
    from ml_backend.runtime.workers import Workers

    if study.judge:
        study.judge.check()
    a.index_rule_files(study.options.ppdb)
    if kept := explain_study(study, Workers(count, scheduler), device):
        say(f"{kept} pairs are in Label Studio already, and stay as they were prepared.")
    if study.judge and study.options.local_model:
        release_models()
    screen_study(study, Workers(count, scheduler), device)
    return write_tasks(study)


def list_left_out(study: "StudyFolder", selection: "Selection") -> None:
    from converters.io.safe_csv import write_csv

    listed = study.work / "left-out.csv"
    write_csv(listed, ("where", "reason"), map(asdict, selection.problems))
    if selection.problems:
        warn(f"{len(selection.problems)} pairs are left out, wholly or in part:")
        list_problems(selection.problems, listed)


def _say_budget(study: "StudyFolder", selection: "Selection", practice: int) -> None:
    from converters.studio.exports import PROJECTS

    budget, people = study.settings.budget, study.settings.protocol.annotators
    for project, count in selection.tasks.items():
        say(f"{PROJECTS[project]}: {count} tasks, {budget.cost(count * people):,.2f}")
    say(
        f"Training and known answers: {practice} tasks for each of {people} people, "
        f"{budget.cost(practice * people):,.2f}"
    )
    total = budget.cost((sum(selection.tasks.values()) + practice) * people)
    say(
        f"Budget: {total:,.2f}, at {people} annotations a task, "
        f"{budget.minutes_per_task:g} minutes each, and {budget.hourly_wage:g} an hour."
    )
    if budget.limit and total > budget.limit:
        warn(f"That is over the limit of {budget.limit:,.2f}, where work will stop. Lower `sample`, or raise `limit`.")
    for reason, count in selection.without_task.items():
        say(f"No task for {count} sides: {reason}.")
