"""Tables as people save them (CSV, TSV, JSON, JSON Lines, xlsx), and CSV that is safe in a spreadsheet."""

import csv
import io
import json
import math
import re
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from converters.errors import InputError
from converters.io.files import parse_json, read_bytes, read_text, tidy, writing

Namer = Callable[[str], str | None]
"""Gives the column that a tidied heading stands for, or None for a column of no interest."""

_Grid = list[tuple[int, list[str]]]
_HEADER_WITHIN = 30
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_TRUTH = dict.fromkeys(("true", "yes", "y", "t", "1", "1.0", "x", "wahr", "vrai", "verdadero", "waar"), True)
_TRUTH |= dict.fromkeys(("false", "no", "n", "f", "0", "0.0", "falsch", "faux", "falso", "onwaar"), False)
_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}

csv.field_size_limit(2**26)


@dataclass(frozen=True, slots=True)
class Row:
    """One row's cells by column, and where it stands, so that each complaint can name its line."""

    cells: Mapping[str, Any]
    path: Path | None = None
    line: int | None = None

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.path, self.line)

    def text(self, column: str) -> str:
        value = self.cells.get(column)
        if isinstance(value, list | dict):
            raise self.error(f"{column} holds a list or an object, where text is expected")
        return _cell_text(value)

    def label(self, column: str) -> str | None:
        """A name that may be a number. pandas writes 4 as `4.0` in a column with gaps."""
        return re.sub(r"^(\d+)\.0$", r"\1", self.text(column)) or None

    def flag(self, column: str) -> bool | None:
        text = self.text(column).lower()
        if text not in _TRUTH and text not in _NO_VALUE:
            raise self.error(f"{column} is {text!r}; write true or false, or leave it empty")
        return _TRUTH.get(text)

    def number(self, column: str) -> float | None:
        text = self.text(column)
        if text.lower() in _NO_VALUE:
            return None
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            raise self.error(f"{column} is {text!r}, which could mean two numbers; write it without the comma")
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.error(f"{column} is {text!r}, which is not a number")
        return value

    def option(self, column: str, options: Collection[str]) -> Any:
        """One of `options`, whatever its case and however its words are joined."""
        text = re.sub(r"[\s_\-–]+", "-", self.text(column).lower())
        if text not in options:
            raise self.error(f"{column} is {self.text(column)!r}; it must be {' or '.join(filter(None, options))}")
        return text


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


def read_table(path: Path, name: Namer, required: Collection[str]) -> list[Row]:
    """Every non-empty row. Cells of CSV and spreadsheets are text: `NA` and `007` stay as they are."""
    start = read_bytes(path)[:4]
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError("is an old or password-protected Excel file; save it as .xlsx or CSV", path)
    if start == b"PK\x03\x04":
        return _under_header(_sheets(path), path, name, required)
    text = read_text(path)
    if not text.strip():
        raise InputError("is empty", path)
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or re.match(r"\s*(\[\s*)?\{", text):
        return list(_json_rows(text, path, name, required))
    return _delimited_rows(text, path, name, required)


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
        return "" if math.isnan(value) else _cell_text(round(value, 6))
    return escape(value) if isinstance(value, str) else value


def _cell_text(value: Any) -> str:
    if isinstance(value, str):
        return tidy(value)
    if value is None or value != value:  # pandas writes an empty cell as NaN
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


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


def _missing(required: Collection[str], columns: Collection[str | None], found: Iterable[str]) -> str:
    absent = ", ".join(repr(column) for column in required if column not in columns)
    return f"has no column {absent}; it has: {', '.join(text[:30] for text in found if text.strip())}"


def _json_rows(text: str, path: Path, name: Namer, required: Collection[str]) -> Iterator[Row]:
    for line, record in _json_records(text, path):
        if not isinstance(record, dict):
            raise InputError('each item must be an object, such as {"complex": "…"}', path, line)
        record = record["data"] if isinstance(record.get("data"), dict) else record
        try:
            cells = named_cells(record, name)
        except InputError as error:
            raise InputError(str(error), path, line) from None
        if record and not all(column in cells for column in required):
            raise InputError(_missing(required, cells, record), path, line)
        if record:
            yield Row(cells, path, line)


def _json_records(text: str, path: Path) -> list[tuple[int, Any]]:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), start=1) if line.strip()]
    if len(lines) > 1 and re.fullmatch(r"\s*\{.*\}\s*", lines[0][1]):
        return [(number, parse_json(line, path, number)) for number, line in lines]
    document = parse_json(text, path)
    if isinstance(document, dict):  # one record, or the array inside a wrapper such as {"pairs": […]}
        arrays = [v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        is_wrapper = len(arrays) == 1 and not any(heading(key) == "complex" for key in document)
        return [(lines[0][0], record) for record in (arrays[0] if is_wrapper else [document])]
    if not isinstance(document, list):
        raise InputError("must hold an array of objects", path)
    return list(zip(_item_lines(text, len(document)), document, strict=True))


def _item_lines(array: str, count: int) -> Iterator[int]:
    """The line on which each item of a valid JSON array starts."""
    decoder, gap = json.JSONDecoder(), re.compile(r"[\s,]*")
    position, line, counted = array.index("[") + 1, 1, 0
    for _ in range(count):
        position = gap.match(array, position).end()  # type: ignore[union-attr]
        line += array.count("\n", counted, position)
        counted, position = position, decoder.raw_decode(array, position)[1]
        yield line


def _sheets(path: Path) -> list[_Grid]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(read_bytes(path)), data_only=True)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"cannot be read as an .xlsx workbook ({error})", path) from None
    return [
        [(line, [_cell_text(cell) for cell in row]) for line, row in enumerate(sheet.values, start=1)]
        for sheet in book.worksheets
    ]


def _delimited_rows(text: str, path: Path, name: Namer, required: Collection[str]) -> list[Row]:
    def recognised(delimiter: str, line: str) -> tuple[int, int]:
        cells = line.split(delimiter)
        return sum(name(heading(cell)) is not None for cell in cells), len(cells)

    lines = text.split("\n")
    options = [(delimiter, index) for index in range(min(len(lines), _HEADER_WITHIN)) for delimiter in ",\t;|"]
    delimiter, start = max(options, key=lambda option: recognised(option[0], lines[option[1]])[0])
    if recognised(delimiter, lines[start])[1] == 1:  # a single column: commas are part of its sentences
        delimiter = "\t"
    body = "\n" * start + "\n".join(lines[start:])
    try:
        return _under_header([_split(body, path, delimiter, csv.QUOTE_MINIMAL)], path, name, required)
    except InputError:
        if delimiter != "\t":
            raise
    # Tab-separated text that no spreadsheet wrote keeps its quotes: "Hamlet" is a play.
    return _under_header([_split(body, path, delimiter, csv.QUOTE_NONE)], path, name, required)


def _split(text: str, path: Path, delimiter: str, quoting: Any) -> _Grid:
    text = re.sub(r'" +$', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True)
    grid, line = [], 1
    try:
        for cells in reader:
            if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error("a quotation runs over several rows")
            grid.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        raise InputError('a quote is not closed, or not doubled ("") inside a quoted cell', path, line) from None
    return grid


def _under_header(grids: Sequence[_Grid], path: Path, name: Namer, required: Collection[str]) -> list[Row]:
    """The rows below the line with the most known headings; a title or notes may stand above it."""
    filled = [[(line, cells) for line, cells in grid if any(map(str.strip, cells))] for grid in grids]
    places = [(grid, index) for grid in filled for index in range(min(len(grid), _HEADER_WITHIN))]
    if not places:
        raise InputError("is empty", path)
    grid, index = max(places, key=lambda p: len({name(heading(cell)) for cell in p[0][p[1]][1]} - {None}))
    header_line, header = grid[index]
    try:
        columns = _columns(header, name)
    except InputError as error:
        raise InputError(str(error), path, header_line) from None
    if not all(column in columns for column in required):
        raise InputError(_missing(required, columns, header), path, header_line)
    rows = []
    for line, cells in grid[index + 1 :]:
        if any(map(str.strip, cells[len(header) :])):
            cause = f"has {len(cells)} cells under {len(header)} headings; put quotes around text with a separator"
            raise InputError(cause, path, line)
        if cells != header:  # files that were joined repeat their header
            rows.append(Row({column: cell for column, cell in zip(columns, cells, strict=False) if column}, path, line))
    return rows
