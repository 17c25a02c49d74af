"""The line formats of rule files.

PPDB 2.0      LHS ||| phrase ||| paraphrase ||| features ||| alignment ||| entailment
PPDB 1.0      the same without the last field, and without an overall score
Simple PPDB   score, simplification score, label, phrase, paraphrase
a plain list  phrase, paraphrase and perhaps a score, parted by tabs, commas, semicolons or an arrow
"""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator
from gzip import BadGzipFile
from pathlib import Path
from typing import Any

from isal import igzip, igzip_lib

from converters.errors import InputError
from converters.io.files import GZIP, as_text
from converters.io.headings import heading
from converters.io.safe_csv import unescape

Line = tuple[str, str, float]
"""A phrase, its paraphrase, and a score that is higher for a better rule."""

_BLOCK = 1 << 20
_LARGEST_LIST = 32 << 20
"""A larger file is a pack: it is never held whole, and is taken as UTF-8."""
_HEADINGS = {"phrase", "paraphrase", "complex", "simple", "source", "target", "word", "score", "rule", "from", "to"}
_ARROW = re.compile(r"\s*(?:→|->|=>)\s*")


def read_lines(path: Path, report: Callable[[int], None] = lambda _: None) -> Iterator[tuple[int, Line | None]]:
    """Each line that is no blank, comment or heading, by its number; None if it is malformed.

    `report` hears how many bytes of the file have been read.
    """
    separator = None
    for number, raw in enumerate(_raw_lines(path, report), start=1):
        fields = raw.split(b" ||| ", 3)
        if len(fields) == 4:
            yield number, _native(fields)
            continue
        text = raw.decode(errors="replace").strip(" \r\ufeff\x1a")
        if text.strip("\t,;") and not text.startswith(("# ", "sep=")):
            line_separator = separator or next(
                (mark for mark in ("\t", "→", "->", "=>", ";", ",") if mark in text), " "
            )
            cells = _cells(text, line_separator)
            if separator is None and len(cells) > 1 and all(heading(cell) in _HEADINGS for cell in cells[:2]):
                continue
            line = None if "|||" in text else _listed(cells)
            separator = line_separator if line else separator
            yield number, line


def _raw_lines(path: Path, report: Callable[[int], None]) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            stream: Any = io.BufferedReader(igzip.IGzipFile(fileobj=file)) if file.peek(2)[:2] == GZIP else file  # type: ignore[no-untyped-call]
            block, rest = stream.read(_LARGEST_LIST), b""
            if len(block) < _LARGEST_LIST:
                block = as_text(block, path).encode()
            while block:
                *lines, rest = (rest + block).split(b"\n")
                if len(rest) > _BLOCK:
                    raise InputError("is no rule file: it has a line of over a megabyte", path)
                yield from lines
                report(file.tell())
                block = stream.read(_BLOCK)
            yield rest
    except (EOFError, igzip_lib.IsalError, BadGzipFile):  # type: ignore[misc]
        raise InputError("the archive is cut short or damaged; download it again", path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None


def _native(fields: list[bytes]) -> Line | None:
    """1.0 has no overall score, so its rules rank below 2.0's, by the cost `p(e|f)`."""
    _, phrase, paraphrase, rest = fields
    try:
        if (at := rest.find(b"PPDB2.0Score=")) >= 0:
            score = _feature(rest, at + 13)
        else:
            score = math.exp(-_feature(rest, at + 8)) if (at := rest.find(b" p(e|f)=")) >= 0 else 0.0
    except (ValueError, OverflowError):
        return None
    line = phrase.decode(errors="replace"), paraphrase.decode(errors="replace"), score
    return line if phrase and paraphrase and math.isfinite(score) else None


def _feature(features: bytes, start: int) -> float:
    value = features[start : start + 24].partition(b" ")[0]
    return 0.0 if value == b"NA" else float(value)


def _cells(text: str, separator: str) -> list[str]:
    if separator in ("→", "->", "=>"):
        return _ARROW.split(text)
    if '"' not in text and (separator != "," or "[" not in text):
        cells = text.split(separator)
    else:
        try:
            cells = next(csv.reader([text], delimiter=separator, strict=True, skipinitialspace=True))
        except csv.Error:
            cells = text.split(separator)
    cells = [unescape(cell.strip()) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _listed(cells: list[str]) -> Line | None:
    if len(cells) == 5 and cells[2].startswith("["):
        cells = [cells[3], cells[4], cells[0]]
    if len(cells) not in (2, 3) or not all(cells):
        return None
    try:
        score = float(cells[2].replace(",", ".")) if len(cells) == 3 else 0.0
    except ValueError:
        return None
    return (cells[0], cells[1], score) if math.isfinite(score) else None
