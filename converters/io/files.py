"""Text files: reading them however they were saved, and replacing them atomically."""

import gzip
import io
import json
import math
import os
import re
import secrets
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from charset_normalizer import CharsetMatch, from_bytes

from converters.errors import InputError

MAX_UNPACKED_BYTES = 512 * 2**20
GZIP = b"\x1f\x8b"

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]


def read_bytes(path: Path) -> bytes:
    """The file's bytes, unpacked if it is gzipped."""
    try:
        data = path.read_bytes()
        if data.startswith(GZIP):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_UNPACKED_BYTES + 1)
            check_unpacked(len(data), path)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError("the archive is cut short or damaged", path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None
    return data


def check_unpacked(size: int, path: Path) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"unpacks to over {MAX_UNPACKED_BYTES >> 20} MB; split it, or save it as plain text", path)


def read_text(path: Path) -> str:
    return as_text(read_bytes(path), path)


def as_text(data: bytes, path: Path) -> str:
    """With plain newlines and no byte order mark. A lone carriage return ends a line only where most lines end so."""
    readings = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    text = str(min(readings, key=_oddness, default="\0"))
    if "\0" in text:
        raise InputError("is damaged, or is no text in UTF-8, UTF-16, UTF-32 or Windows-1252", path)
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").rstrip("\x1a")
    text = text.replace("\r", "\n" if text.count("\r") > text.count("\n") else " ")
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL)  # as copied from a chat
    return fenced[1] + fenced[2] if fenced else text


def _oddness(reading: CharsetMatch) -> tuple[bool, int, bool, int]:
    """In place of the library's own ranking, which takes "a → ∅" for Windows-1252 and "£5 €6" for Chinese."""
    text = str(reading)
    is_wider = text.count("\0") > len(text) / 10  # as UTF-16 looks in any narrower encoding
    return is_wider, -text.count(" ") - text.count("\n"), reading.encoding != "utf_8", -len(text)


def tidy(text: str) -> str:
    """One spelling for what looks the same: composed accents, plain spaces, no padding."""
    text = text.encode(errors="replace").decode()  # JSON can carry half a surrogate pair; no file can
    return unicodedata.normalize("NFC", text.replace("\xa0", " ").replace("\u200b", "").replace("\0", "")).strip()


def parse_json(text: str, path: Path, line: int | None = None) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"is not valid JSON ({error.msg})", path, line or error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError("holds JSON that is too deep or a number that is too long", path, line) from None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def writing(path: Path, *, mode: int = 0o666, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file that replaces `path` whole, or not at all."""
    with replacing(path) as scratch:
        descriptor = os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode)
        with os.fdopen(descriptor, "w", encoding=encoding, newline="") as file:
            yield file
            file.flush()
            os.fsync(descriptor)


def write_text(path: Path, text: str, *, mode: int = 0o666) -> None:
    with writing(path, mode=mode) as file:
        file.write(text)


def write_json(path: Path, value: Any, *, mode: int = 0o666) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=1) + "\n", mode=mode)


def write_json_lines(path: Path, rows: Iterable[Any]) -> None:
    with writing(path) as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write_json_array(path: Path, rows: Iterable[Any]) -> int:
    """An array with an item on each line, written without holding it in memory. Returns its length."""
    count = 0
    with writing(path) as file:
        file.write("[")
        for count, row in enumerate(rows, start=1):
            file.write(("\n" if count == 1 else ",\n") + json.dumps(row, ensure_ascii=False))
        file.write("\n]\n")
    return count
