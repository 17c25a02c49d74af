"""Errors that a user can act on. The command line prints them without a traceback."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

T = TypeVar("T")

_EXTRAS = {
    "client": ("httpx",),
    "backend": ("torch", "transformers", "spacy"),
    "studio": ("label_studio",),
    "crowd": ("crowdkit",),
    "cluster": ("distributed",),
}


class KnownsError(Exception):
    """Something that the user can mend, said in one message."""


class InputError(KnownsError):
    """A file or value that cannot be read, with where and why."""

    def __init__(self, cause: str, path: Path | None = None, line: int | None = None) -> None:
        place = f"{path}, line {line}" if line else path
        super().__init__(f"{place}: {cause}" if path else cause)


def require(*extras: str) -> None:
    """Stop with the install line unless these extras are installed."""
    missing = ",".join(extra for extra in extras if not all(map(find_spec, _EXTRAS[extra])))
    if missing:
        raise KnownsError(f'This needs more packages. In the Knowns folder, run: pip install ".[{missing}]"')


def choose(what: str, name: str, options: Mapping[str, T]) -> T:
    """Look an option up by name; the error lists the valid ones."""
    if name not in options:
        raise InputError(f"There is no {what} {name!r}. Choose from: {', '.join(options)}.")
    return options[name]


@contextmanager
def checking(path: Path | None = None, line: int | None = None) -> Iterator[None]:
    """Within this, a record that is not valid is an `InputError` at this place."""
    try:
        yield
    except ValidationError as error:
        raise InputError(describe(error), path, line) from None


def describe(error: ValidationError) -> str:
    """Pydantic's first findings on one line: `model.nmae: unknown key`."""
    wording = {"extra_forbidden": "unknown key", "missing": "missing"}
    return "; ".join(
        _at(fault["loc"], wording.get(fault["type"], fault["msg"].removeprefix("Value error, ")))
        for fault in error.errors()[:3]
    )


def _at(location: Iterable[int | str], cause: str) -> str:
    return f"{place}: {cause}" if (place := ".".join(map(str, location))) else cause
