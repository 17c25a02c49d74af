"""Tables as JSON or JSON Lines."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from converters.errors import InputError
from converters.io.files import parse_json
from converters.io.headings import Namer, heading, missing, named_cells
from converters.io.rows import Row


def json_rows(text: str, path: Path, name: Namer, required: Collection[str]) -> Iterator[Row]:
    for line, record in _json_records(text, path):
        if not isinstance(record, dict):
            raise InputError('each item must be an object, such as {"complex": "…"}', path, line)
        record = record["data"] if isinstance(record.get("data"), dict) else record
        try:
            cells = named_cells(record, name)
        except InputError as error:
            raise InputError(str(error), path, line) from None
        if record and not all(column in cells for column in required):
            raise InputError(missing(required, cells, record), path, line)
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
