"""Finding a table's header, and the column that each heading stands for."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from converters.errors import InputError
from converters.io.files import tidy
from converters.io.rows import Row

Namer = Callable[[str], str | None]
"""Gives the column that a tidied heading stands for, or None for a column of no interest."""

Grid = list[tuple[int, list[str]]]
HEADER_WITHIN = 30


def heading(text: str) -> str:
    """`Reference 1 ` becomes `reference_1`."""
    return re.sub(r"[\W_]+", "_", tidy(text).lower()).strip("_")


def exactly(*columns: str) -> Namer:
    """For a table whose columns have no other names."""
    return lambda text: text if text in columns else None


def named_cells(record: Mapping[str, Any], name: Namer) -> dict[str, Any]:
    """A record's values under their column names."""
    columns = _columns(list(record), name)
    return {column: value for column, value in zip(columns, record.values(), strict=True) if column}


def under_header(grids: Sequence[Grid], path: Path, name: Namer, required: Collection[str]) -> list[Row]:
    """The rows below the line with the most known headings; a title or notes may stand above it."""
    filled = [[(line, cells) for line, cells in grid if any(map(str.strip, cells))] for grid in grids]
    places = [(grid, index) for grid in filled for index in range(min(len(grid), HEADER_WITHIN))]
    if not places:
        raise InputError("is empty", path)
    grid, index = max(places, key=lambda p: len({name(heading(cell)) for cell in p[0][p[1]][1]} - {None}))
    header_line, header = grid[index]
    try:
        columns = _columns(header, name)
    except InputError as error:
        raise InputError(str(error), path, header_line) from None
    if not all(column in columns for column in required):
        raise InputError(missing(required, columns, header), path, header_line)
    rows = []
    for line, cells in grid[index + 1 :]:
        if any(map(str.strip, cells[len(header) :])):
            cause = f"has {len(cells)} cells under {len(header)} headings; put quotes around text with a separator"
            raise InputError(cause, path, line)
        if cells != header:  # files that were joined repeat their header
            rows.append(Row({column: cell for column, cell in zip(columns, cells, strict=False) if column}, path, line))
    return rows


def missing(required: Collection[str], columns: Collection[str | None], found: Iterable[str]) -> str:
    absent = ", ".join(repr(column) for column in required if column not in columns)
    return f"has no column {absent}; it has: {', '.join(text[:30] for text in found if text.strip())}"


def _columns(headings: Sequence[str], name: Namer) -> list[str | None]:
    """Where headings compete for a column, the one that spells it wins: `complex` over `source`."""
    tidied = [heading(text) for text in headings]
    columns = [name(text) for text in tidied]
    columns = [c if c == text or c not in tidied else None for c, text in zip(columns, tidied, strict=True)]
    for column, count in Counter(filter(None, columns)).items():
        if count > 1:
            rivals = " and ".join(repr(h) for h, c in zip(headings, columns, strict=True) if c == column)
            raise InputError(f"the columns {rivals} could each be {column!r}; rename or remove one")
    return columns
