"""Reading a table in whichever form it was saved."""

import re
from collections.abc import Collection
from pathlib import Path

from converters.errors import InputError
from converters.io.delimited import delimited_rows
from converters.io.files import read_bytes, read_text
from converters.io.headings import Namer, under_header
from converters.io.json_tables import json_rows
from converters.io.rows import Row
from converters.io.workbooks import sheets


def read_table(path: Path, name: Namer, required: Collection[str]) -> list[Row]:
    """Every non-empty row. Cells of CSV and spreadsheets are text: `NA` and `007` stay as they are."""
    start = read_bytes(path)[:4]
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError("is an old or password-protected Excel file; save it as .xlsx or CSV", path)
    if start == b"PK\x03\x04":
        return under_header(sheets(path), path, name, required)
    text = read_text(path)
    if not text.strip():
        raise InputError("is empty", path)
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or re.match(r"\s*(\[\s*)?\{", text):
        return list(json_rows(text, path, name, required))
    return delimited_rows(text, path, name, required)
