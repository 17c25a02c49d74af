"""Writing CSV that a spreadsheet will not run."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from converters.io.files import writing
from converters.io.rows import cell_text

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def escape(text: str) -> str:
    """Keep a spreadsheet from running a cell: `=1+1` becomes `'=1+1`, while `'s` needs nothing."""
    return "'" + text if _FORMULA.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[list[Any]]:
    yield list(columns)
    for row in rows:
        yield [_csv_cell(row.get(column)) for column in columns]


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    with writing(path) as file:
        csv.writer(file).writerows(csv_lines(columns, rows))


def _csv_cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return "" if math.isnan(value) else cell_text(round(value, 6))
    return escape(value) if isinstance(value, str) else value
