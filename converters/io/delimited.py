"""Tables parted by commas, semicolons, tabs or bars."""

import csv
import io
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from converters.errors import InputError
from converters.io.headings import HEADER_WITHIN, Grid, Namer, heading, under_header
from converters.io.rows import Row

csv.field_size_limit(2**26)


def delimited_rows(text: str, path: Path, name: Namer, required: Collection[str]) -> list[Row]:
    def recognised(delimiter: str, line: str) -> tuple[int, int]:
        cells = line.split(delimiter)
        return sum(name(heading(cell)) is not None for cell in cells), len(cells)

    lines = text.split("\n")
    options = [(delimiter, index) for index in range(min(len(lines), HEADER_WITHIN)) for delimiter in ",\t;|"]
    delimiter, start = max(options, key=lambda option: recognised(option[0], lines[option[1]])[0])
    if recognised(delimiter, lines[start])[1] == 1:  # a single column: commas are part of its sentences
        delimiter = "\t"
    body = "\n" * start + "\n".join(lines[start:])
    try:
        return under_header([_split(body, path, delimiter, csv.QUOTE_MINIMAL)], path, name, required)
    except InputError:
        if delimiter != "\t":
            raise
    # Tab-separated text that no spreadsheet wrote keeps its quotes: "Hamlet" is a play.
    return under_header([_split(body, path, delimiter, csv.QUOTE_NONE)], path, name, required)


def _split(text: str, path: Path, delimiter: str, quoting: Any) -> Grid:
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
