"""Finding a table's header, and the column that each heading stands for."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from converters.errors import InputError
from converters.io.files import tidy
from converters.io.rows import Row

Namer = Callable[[str], str | None]
"""Gives the column that a tidied heading stands for, or None for a column of no interest."""

Grid = list[tuple[int, list[str]]]
"""Each row's line, and its cells."""

HEADER_WITHIN = 30


@lru_cache(maxsize=4096)
def heading(text: str) -> str:
    """`Reference 1 ` becomes `reference_1`."""
    return re.sub(r"[\W_]+", "_", tidy(text).lower()).strip("_")


def exactly(*columns: str) -> Namer:
    """For a table whose columns have no other names."""
    return lambda text: text if text in columns else None


def named_cells(record: Mapping[str, Any], name: Namer) -> dict[str, Any]:
    """A record's values under their column names."""
    return dict(Layout(name).row(list(record), list(record.values())).cells)


@dataclass(frozen=True)
class Layout:
    """What is looked for in a table. `chosen` has the user's word on which heading is which column."""

    name: Namer
    required: Collection[str] = ()
    chosen: Mapping[str, str] = field(default_factory=dict)
    path: Path | None = None

    def column(self, text: str) -> str | None:
        if heading(text) in self.chosen:
            return self.chosen[heading(text)]
        return None if self._is_overruled(text) else self.name(heading(text))

    def recognises(self, cells: Sequence[str]) -> int:
        return len(set(map(self.column, cells)) - {None})

    def is_in(self, headings: Collection[str]) -> bool:
        return set(self.required) <= set(map(self.column, headings))

    def header(self, grid: Grid) -> int:
        """Where the row with the most known headings is; a title or notes may stand above it."""
        return max(range(min(len(grid), HEADER_WITHIN)), key=lambda index: self.recognises(grid[index][1]))

    def rows(self, grid: Grid) -> list[Row]:
        if not (grid := [(line, cells) for line, cells in grid if any(map(str.strip, cells))]):
            raise InputError("is empty", self.path)
        start = self.header(grid)
        columns, header = self._columns(grid[start][1], grid[start][0]), grid[start][1]
        rows = []
        for line, cells in grid[start + 1 :]:
            if any(map(str.strip, cells[len(header) :])):
                cause = f"has {len(cells)} cells under {len(header)} headings; put quotes around text with a separator"
                raise InputError(cause, self.path, line)
            if cells != header:  # files that were joined repeat their header
                rows.append(self._row(header, columns, cells, line))
        return rows

    def row(self, headings: Sequence[str], cells: Sequence[Any], line: int | None = None) -> Row:
        return self._row(headings, self._columns(headings, line), cells, line)

    def _row(self, headings: Sequence[str], columns: list[str | None], cells: Sequence[Any], line: int | None) -> Row:
        placed = list(zip(headings, columns, cells, strict=False))
        passed_over = {text: cell for text, column, cell in placed if not (column or self._is_overruled(text))}
        return Row({column: cell for _, column, cell in placed if column}, self.path, line, passed_over)

    def _is_overruled(self, text: str) -> bool:
        return bool(self.chosen) and self.name(heading(text)) in self.chosen.values()

    def _columns(self, headings: Sequence[str], line: int | None) -> list[str | None]:
        """Where headings compete for a column, the one that spells it wins: `complex` over `source`."""
        named = [(heading(text), self.column(text)) for text in headings]
        columns = [column if column == text or (column, column) not in named else None for text, column in named]
        absent = [c for c in self.required if c not in columns] + [t for t in self.chosen if t not in dict(named)]
        if absent:
            found = ", ".join(text[:30] for text in headings if text.strip())
            raise InputError(f"has no column {', '.join(map(repr, absent))}; it has: {found}", self.path, line)
        for column, count in Counter(filter(None, columns)).items():
            if count > 1:
                rivals = [text for text, taken in zip(headings, columns, strict=True) if taken == column]
                raise InputError(rivalry(column, rivals, self.path), self.path, line)
        return columns


def rivalry(column: str, headings: Sequence[str], path: Path | None) -> str:
    choice = f", or choose one as in '{path.name}#{column}={headings[-1]}'" if path and len({*headings}) > 1 else ""
    return f"the columns {' and '.join(map(repr, headings))} could each be {column!r}; rename or remove one{choice}"
