"""A study's plan of checks: what planning needs from the folder, and the files that it leaves there."""

from analysis.estimates.outputs import foregone
from analysis.estimates.planning import Quote, Subject, suspected
from converters.io.files import read_json, write_json_array, write_json_lines
from converters.io.votes import read_answers, read_sides
from knowns.study.answers import gather, inherited
from knowns.study.folder import StudyFolder
from label_configs.tasks import check_task

_TASKS = "check.json"


def subject_of(study: StudyFolder) -> Subject:
    answers, settings = gather(study), study.settings
    training = study.training() if settings.protocol.pass_mark else []
    return Subject(
        answers,
        settings.protocol,
        settings.budget,
        findings=suspected(answers, settings.protocol),
        training=sum(task.interface == "check" for task in training),
        earlier=read_answers(study.inherited) if study.inherited.exists() else None,
        inherited={(check.split, check.pair) for check in inherited(study, answers.sides).checks},
        is_loaded=study.was_loaded,
        seed=settings.data.seed,
    )


def write_plan(study: StudyFolder, subject: Subject, quote: Quote) -> None:
    """The plan goes first: a task that it does not know could not be weighed."""
    write_json_lines(study.plan, (draw.plain() for draw in quote.plan.values()))
    write_json_array(study.tasks / _TASKS, (check_task(subject.outputs[key]) for key in quote.tasks))


def refresh_checks(study: StudyFolder) -> None:
    """After `prepare`, the chosen pairs are shown as they now are."""
    if (study.tasks / _TASKS).exists():
        chosen = dict.fromkeys((task["data"]["split"], task["data"]["id"]) for task in read_json(study.tasks / _TASKS))
        sides = {
            s.pair_key: s for s in read_sides(study.sides) if s.interface == "really-know" and s.pair_key in chosen
        }
        still_open = (sides[key] for key in chosen if key in sides and foregone(sides[key]) is None)
        write_json_array(study.tasks / _TASKS, map(check_task, still_open))
