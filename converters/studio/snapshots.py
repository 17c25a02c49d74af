"""The exports in a folder. One of a whole project takes the place of that project's earlier ones.

Otherwise an annotation that was deleted would count for ever. The exports of a project that is gone, or that lies on
another server, are still read.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from converters.io.votes import parse_time

_STAMP = "%Y%m%dT%H%M%S%fZ"
_OURS = re.compile(r"(?P<kind>[a-z-]+)-(?P<stamp>\d{8}T\d{12}Z)(?:-p(?P<project>\d+)-(?P<since>\d+))?\.json")
_DOWNLOADED = re.compile(r"project-\d+-at-(\d{4})-(\d\d)-(\d\d)-(\d\d)-(\d\d)-.*")


@dataclass(frozen=True)
class Origin:
    """A project's number, and the second in which it was made, since two servers give out the same numbers."""

    project: int
    since: int
    is_exact: bool = True
    """False where only the time of its first task is known."""

    @classmethod
    def of_project(cls, project: Mapping[str, Any]) -> Self:
        made = project.get("created_at")
        return cls(project["id"], int(parse_time(made).timestamp()) if made else 0)

    @classmethod
    def of_tasks(cls, tasks: Sequence[Mapping[str, Any]]) -> Self | None:
        with suppress(KeyError, ValueError, TypeError, AttributeError):  # not as a server wrote them
            (project,) = {task["project"] for task in tasks}
            return cls(project, int(min(parse_time(task["created_at"]) for task in tasks).timestamp()), is_exact=False)
        return None

    def __str__(self) -> str:
        return f"p{self.project}-{self.since}"

    def is_within(self, other: "Origin") -> bool:
        return self.project == other.project and (
            self.since == other.since if self.is_exact else self.since >= other.since
        )


@dataclass(frozen=True)
class Snapshot:
    """What an export's name says of it."""

    path: Path
    stamp: str = ""
    """When it was made, if that is known."""
    kind: str | None = None
    """Known only of what `knowns export` wrote, which is always a whole project."""
    origin: Origin | None = None

    @classmethod
    def at(cls, path: Path) -> Self:
        if ours := _OURS.fullmatch(path.name):
            origin = Origin(int(ours["project"]), int(ours["since"])) if ours["project"] else None
            return cls(path, ours["stamp"], ours["kind"], origin)
        downloaded = _DOWNLOADED.fullmatch(path.name)
        return cls(path, "{}{}{}T{}{}".format(*downloaded.groups()) if downloaded else "")


def snapshot_name(kind: str, origin: Origin, moment: datetime) -> str:
    return f"{kind}-{moment.astimezone(UTC):{_STAMP}}-{origin}.json"


def export_files(paths: Iterable[Path]) -> list[Path]:
    """The files themselves, and a folder's exports. Those of Label Studio's target storage have only a number."""
    return [
        path for given in paths for path in (sorted(filter(_is_export, given.iterdir())) if given.is_dir() else [given])
    ]


def _is_export(path: Path) -> bool:
    is_named_so = path.suffix.lower() == ".json" or path.name.isdecimal()
    return path.is_file() and is_named_so and not path.name.startswith(".")
