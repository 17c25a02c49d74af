"""From one corpus to a report."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from converters.errors import InputError
from converters.extras import require
from converters.records.checking import checking
from knowns.commands import analysing, studies
from knowns.commands import arguments as a
from knowns.console import say


def audit(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="Sources and their outputs. References are optional.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The study's folder.")],
    simple: a.Simple = None,
    model: a.Model = None,
    endpoint: a.Endpoint = None,
    saliency_model: a.SaliencyModel = None,
    prompt: a.Prompt = None,
    system_prompt: a.SystemPrompt = None,
    judge: a.JudgeName = None,
    judge_endpoint: a.JudgeEndpoint = None,
    sample: Annotated[int | None, Option(min=0, help="Audit only so many outputs.")] = None,
    workers: a.WorkerCount = None,
    device: a.Device = "auto",
) -> None:
    """Screen a corpus's outputs, and report the faults that matter. Run it again to resume."""
    require("backend")
    from converters.records.base import FORMAT
    from knowns.study.folder import SETTINGS, StudyFolder, as_setting, with_judge, with_model
    from knowns.study.settings import Settings, write_settings

    old = StudyFolder.open(output) if (output / SETTINGS).exists() else None
    if old and not old.settings.data.corpus:
        raise InputError("is a study of two corpora. Go on with `knowns prepare`, or choose another folder.", output)
    values: dict[str, Any] = old.settings.model_dump() if old else {"format": FORMAT, "data": {}, "model": {}}
    values["data"] |= {"corpus": as_setting(corpus, output), "simple": as_setting(simple, output) if simple else ""}
    values["data"] |= {"sample": sample or 0}
    kept = {
        key: value for key, value in values["model"].items() if key in ("method", "benepar", "judge", "judge_endpoint")
    }
    values["model"] = with_model(kept, output, model, endpoint, saliency_model, prompt, system_prompt)
    values["model"] = with_judge(values["model"], output, judge, judge_endpoint)
    with checking():
        settings = Settings.model_validate(values)

    study = StudyFolder(old.folder, settings) if old else StudyFolder.create(output, settings)
    selection = studies.make_tasks(study, workers, None, device)
    if old and settings != old.settings:  # only now, since a study that people have seen refuses some changes
        write_settings(output / SETTINGS, settings)
    studies.list_left_out(study, selection)
    analysing.analyze(output, draft=True)
    say(f"To have people confirm it: knowns plan {output} --budget 100, and then knowns up {output}")
