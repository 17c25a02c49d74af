"""Where a study's Label Studio is, and how to get into it."""

import os
import secrets
from typing import TYPE_CHECKING

from converters.errors import InputError, KnownsError
from converters.extras import require
from converters.io.files import read_json, write_json
from knowns.study.folder import StudyFolder

if TYPE_CHECKING:
    from converters.studio.client import Studio

TOKEN_VARIABLE = "LABEL_STUDIO_API_KEY"


def owner(study: StudyFolder) -> dict[str, str]:
    """The login of the Label Studio that `knowns up` runs, made on first need."""
    path = study.studio / "owner.json"
    if not path.exists():
        login = {
            "email": "manager@knowns.example",
            "password": secrets.token_urlsafe(12),
            "token": secrets.token_hex(20),
        }
        write_json(path, login, mode=0o600)
    return dict(read_json(path))


def remember(study: StudyFolder, url: str, *, is_own: bool) -> None:
    """Later commands go to the server that was loaded last. A team's token is never stored."""
    write_json(study.server, {"url": url, "own": is_own})


def connect(study: StudyFolder, url: str | None = None) -> "Studio":
    require("client")
    from converters.studio.client import Studio

    if url is None:
        if not study.was_loaded:
            raise InputError("is in no Label Studio yet. Run `knowns up` or `knowns push` first.", study.folder)
        server = read_json(study.server)
        if server["own"]:
            return Studio(server["url"], owner(study)["token"])
        url = str(server["url"])
    if not os.environ.get(TOKEN_VARIABLE):
        raise KnownsError(f"Set {TOKEN_VARIABLE} to your token for {url}. It is under Account & Settings there.")
    return Studio(url, os.environ[TOKEN_VARIABLE])
