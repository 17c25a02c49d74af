"""A record that is not valid, as an error that names the place and the field."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from converters.errors import InputError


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
