"""Reading a table in whichever form it was saved."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from converters.errors import InputError
from converters.io.delimited import delimited_rows
from converters.io.files import as_text, check_unpacked, read_bytes
from converters.io.headings import Layout, Namer, heading
from converters.io.json_tables import json_rows
from converters.io.rows import Row
from converters.io.workbooks import workbook_rows


@dataclass(frozen=True)
class Address:
    """A file, and what to take from it: `book.xlsx#Test#simple=GPT 4` names a sheet, and the heading of a column."""

    file: Path
    sheet: str | None
    columns: Mapping[str, str]

    @classmethod
    def of(cls, path: Path) -> Self:
        name, choices = path.name, list[str]()
        while "#" in name[1:] and not path.with_name(name).exists():
            name, _, choice = name.rpartition("#")
            choices.append(choice)
        if not choices or not path.with_name(name).exists():
            return cls(path, None, {})
        columns = dict(choice.split("=", 1) for choice in choices if "=" in choice)
        return cls(path.with_name(name), next((choice for choice in choices if "=" not in choice), None), columns)


def read_table(path: Path, name: Namer, required: Collection[str]) -> list[Row]:
    """Every non-empty row. Cells of CSV and spreadsheets are text: `NA` and `007` stay as they are."""
    address = Address.of(path)
    path, data = address.file, read_bytes(address.file)
    if unknown := [column for column in address.columns if not name(heading(column))]:
        raise InputError(f"{unknown[0]!r} is no column that Knowns reads; choose as in #COLUMN=HEADING", path)
    chosen = {heading(text): name(heading(column)) or "" for column, text in address.columns.items()}
    layout = Layout(name, required, chosen, path)
    if data.startswith(b"PK\x03\x04"):
        return workbook_rows(data, path, layout, address.sheet)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("is an old or password-protected Excel file; save it as .xlsx or CSV", path)
    if address.sheet is not None:
        raise InputError(f"is no workbook, so it has no sheet {address.sheet!r}", path)
    if data.startswith(b"PAR1"):
        return _parquet_rows(data, path, layout)
    if not (text := as_text(data, path)).strip():
        raise InputError("is empty", path)
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or re.match(r"\s*(\[\s*)?\{", text):
        return list(json_rows(text, path, layout))
    return delimited_rows(text, layout)


def _parquet_rows(data: bytes, path: Path, layout: Layout) -> list[Row]:
    """A row's number stands in for its line."""
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pyarrow.BufferReader(data))
        check_unpacked(sum(file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups)), path)
        records = file.read().to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"cannot be read as Parquet ({error})", path) from None
    return [layout.row(list(record), list(record.values()), line) for line, record in enumerate(records, start=1)]
