"""Text files: reading them however they were saved, and replacing them atomically."""

import codecs
import json
import os
import re
import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from converters.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def wide_encoding(head: bytes) -> str | None:
    """The UTF-16 or UTF-32 encoding that a file's first bytes show, if any."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    for encoding, high_bytes in (("utf-16-le", head[1:200:2]), ("utf-16-be", head[0:200:2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding
    return None


def decode(data: bytes) -> str:
    """UTF-8, or else Windows-1252, line by line: a file pasted together from both still reads right."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        lines = data.splitlines(keepends=True)
        return "".join(map(decode, lines)) if len(lines) > 1 else data.decode("cp1252", errors="replace")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None


def read_text(path: Path) -> str:
    """The file's text with plain newlines and no byte order mark."""
    data = read_bytes(path)
    encoding = wide_encoding(data)
    try:
        text = data.decode(encoding) if encoding else decode(data.removeprefix(codecs.BOM_UTF8))
    except UnicodeDecodeError:
        raise InputError(f"starts as {encoding} text but is cut short or damaged", path) from None
    if "\0" in text:
        raise InputError("is not a text file", path)
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    fenced = re.fullmatch(r"(\s*)```\w*(\n.*\n)```\s*", text, re.DOTALL)  # as copied from a chat
    return fenced[1] + fenced[2] if fenced else text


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
