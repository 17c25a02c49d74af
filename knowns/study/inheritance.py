"""What a study of the next model version takes over from the last: its answers and its accounts."""

import json
import sqlite3
from contextlib import closing
from typing import Any

from converters.io.files import read_json, write_json
from converters.io.votes import write_answers
from converters.records.answers import Answers
from knowns.study.folder import StudyFolder
from studio_plugin.start import INHERITED_ACCOUNTS

_ACCOUNTS = """
    SELECT email, password, key, role, trained, is_excluded, is_paused, cap FROM htx_user
    JOIN studio_plugin_member ON studio_plugin_member.user_id = htx_user.id
    LEFT JOIN authtoken_token ON authtoken_token.user_id = htx_user.id
    WHERE is_active
"""


def inherit(study: StudyFolder, earlier: StudyFolder, answers: Answers) -> None:
    """Accounts are copied from a Label Studio that `knowns up` ran. On a team's server they are there already."""
    write_answers(study.inherited.parent, answers)
    database = earlier.studio / "label_studio.sqlite3"
    if database.exists():
        with closing(sqlite3.connect(database)) as connection:
            accounts = [_account(*row) for row in connection.execute(_ACCOUNTS)]
        write_json(study.studio / INHERITED_ACCOUNTS, accounts, mode=0o600)
        write_json(study.studio / "owner.json", read_json(earlier.studio / "owner.json"), mode=0o600)


def _account(
    email: str, password: str, token: str, role: str, trained: str, excluded: int, paused: int, cap: int
) -> dict[str, Any]:
    standing = {"role": role, "trained": json.loads(trained), "is_excluded": excluded, "is_paused": paused, "cap": cap}
    return {"email": email, "password": password, "token": token, "standing": standing}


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
