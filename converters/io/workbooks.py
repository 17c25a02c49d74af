"""Tables as Excel saves them."""

import io
import warnings
from pathlib import Path

from converters.errors import InputError
from converters.io.files import read_bytes
from converters.io.headings import Grid
from converters.io.rows import cell_text


def sheets(path: Path) -> list[Grid]:
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(read_bytes(path)), data_only=True)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"cannot be read as an .xlsx workbook ({error})", path) from None
    return [
        [(line, [cell_text(cell) for cell in row]) for line, row in enumerate(sheet.values, start=1)]
        for sheet in book.worksheets
    ]
