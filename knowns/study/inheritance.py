"""What a study of the next model version takes over from the last: its answers and its accounts."""

from typing import Any

from converters.io.files import read_json, write_json
from converters.io.votes import write_answers
from converters.records.answers import Answers
from knowns.study.folder import StudyFolder
from studio_plugin.handover import hand_over


def inherit(study: StudyFolder, earlier: StudyFolder, answers: Answers) -> None:
    """Accounts are copied from a Label Studio that `knowns up` ran. On a team's server they are there already."""
    write_answers(study.inherited.parent, answers)
    if hand_over(earlier.studio, study.studio):
        write_json(study.studio / "owner.json", read_json(earlier.studio / "owner.json"), mode=0o600)


def inherited_settings(earlier: StudyFolder) -> dict[str, Any]:
    """The earlier study's settings, with its paths in full so that they hold from another folder."""
    values = earlier.settings.model_dump()
    paths = {
        "data": ("valid", "test", "valid_simple", "test_simple"),
        "model": ("benepar",),
        "quality": ("training", "known_answers"),
    }
    for section, names in paths.items():
        values[section] |= {
            name: earlier.path(values[section][name]).as_posix() for name in names if values[section][name]
        }
    values["data"]["ppdb"] = [path.as_posix() for path in earlier.options.ppdb]
    values["model"]["name"] = earlier.options.model or ""
    return values
