"""What all records share."""

import hashlib
from dataclasses import dataclass
from importlib.metadata import version
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict

FORMAT = 1
VERSION = version("label-studio-knowns")
MAX_REQUEST_BYTES = 64 * 2**20


def _known_format(number: int) -> int:
    if number != FORMAT:
        raise ValueError(f"this is format {number}, and this version of Knowns reads format {FORMAT}; upgrade Knowns")
    return number


Format = Annotated[int, AfterValidator(_known_format)]


def digest(*parts: object) -> str:
    """A short name for some content, the same on every run."""
    return hashlib.sha256("\x1f".join(map(str, parts)).encode()).hexdigest()[:16]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    def plain(self) -> dict[str, Any]:
        """The record as JSON values, without its absent fields."""
        return self.model_dump(mode="json", exclude_none=True)


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that was left out, and why."""

    where: str
    reason: str

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"
