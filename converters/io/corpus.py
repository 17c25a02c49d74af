"""A CORPUS in each of its forms: a table, an ASSET-style prefix, or line-aligned files."""

import ast
import glob
import json
import re
import warnings
from collections.abc import Sequence
from pathlib import Path

from converters.errors import InputError
from converters.io.files import read_text, tidy
from converters.io.rows import Row
from converters.io.tables import read_table
from converters.records.pairs import MAX_CHARACTERS, Pair
from converters.text.operations import OPERATIONS

_NAMES = {
    "complex": ("complex", "source", "src", "original", "orig", "input", "normal"),
    "simple": ("simple", "output", "prediction", "pred", "hypothesis", "hyp", "simplified", "simplification", "system"),
    "id": ("id", "pair", "pair_id", "sent_id", "sentence_id"),
    "grade": ("grade", "grade_level"),
    "operation": ("operation",),
    "failed": ("failed", "failure"),
    "harmed": ("harmed",),
    "split": ("split",),
}
_COLUMNS = {name: column for column, names in _NAMES.items() for name in names}
_REFERENCE = re.compile(r"(?:references?|refs?|targets?|tgt|gold|simplifications)(?:_?([0-9]{1,4}))?")


def column_name(heading: str) -> str | None:
    """The corpus column that a heading such as `source`, `model_output` or `ref2` stands for."""
    core = re.sub(r"^(model|system|human)_|_(sentence|text)s?$", "", heading)
    if reference := _REFERENCE.fullmatch(core):
        return f"reference_{int(reference[1])}" if reference[1] else "reference"
    return _COLUMNS.get(heading) or _COLUMNS.get(core)


def read_corpus(path: Path, simple: Path | None = None) -> list[Pair]:
    """The pairs of a table or prefix. `simple` holds line-aligned outputs, in place of any in the corpus."""
    if not path.is_file() and (original := path.with_name(path.name + ".orig")).is_file():
        numbered = [f for f in path.parent.glob(glob.escape(path.name) + ".simp.*") if f.suffix[1:].isdecimal()]
        return read_aligned(original, simple, sorted(numbered, key=lambda file: int(file.suffix[1:])))
    if not path.exists():
        raise InputError(f"there is no such file, and no {path.name}.orig beside it", path)
    pairs: list[Pair] = []
    lines: dict[str, int | None] = {}
    for number, row in enumerate(read_table(path, column_name, required=["complex"]), start=1):
        if "id" in row.cells and not row.text("id"):
            raise row.error("the id is empty; give every row an id, or none")
        pair = pair_from_row(row, default_id=str(number))
        if pair.id in lines:
            raise row.error(f"the id {pair.id!r} is already used on line {lines[pair.id]}")
        lines[pair.id] = row.line
        pairs.append(pair)
    if not pairs:
        raise InputError("has headings but no sentences", path)
    if simple is None:
        return pairs
    outputs = _lines_beside(simple, path, len(pairs))
    return [pair.model_copy(update={"simple": output}) for pair, output in zip(pairs, outputs, strict=True)]


def read_aligned(complex_file: Path, simple: Path | None = None, references: Sequence[Path] = ()) -> list[Pair]:
    """Pairs from files with a sentence on each line, numbered from 1."""
    sentences = _lines(complex_file)
    if not sentences:
        raise InputError("is empty", complex_file)
    outputs = _lines_beside(simple, complex_file, len(sentences)) if simple else [None] * len(sentences)
    columns = [_lines_beside(file, complex_file, len(sentences)) for file in references]
    rows = [row for row in zip(sentences, outputs, *columns, strict=True) if any(row)]
    return [
        Pair(id=str(number), complex=sentence, simple=output, references=tuple(filter(None, rest)))
        for number, (sentence, output, *rest) in enumerate(rows, start=1)
    ]


def pair_from_row(row: Row, default_id: str) -> Pair:
    numbered = [column for column in row.cells if column.startswith("reference")]
    numbered.sort(key=lambda column: int(column.partition("_")[2] or -1))
    return Pair(
        id=row.text("id") or default_id,
        complex=row.text("complex"),
        simple=row.text("simple") or None,
        references=tuple(reference for column in numbered for reference in _references(row, column)),
        grade=row.label("grade"),
        operation=row.option("operation", ("", *OPERATIONS)) or None,
        failed=row.flag("failed"),
        harmed=row.flag("harmed"),
    )


def unusable(pair: Pair) -> str | None:
    """Why a pair cannot be worked on, if it cannot."""
    if not pair.complex:
        return "the complex sentence is empty"
    longest = max(map(len, (pair.complex, pair.simple or "", *pair.references)))
    if longest > MAX_CHARACTERS:
        return f"a sentence has {longest:,} characters, over the limit of {MAX_CHARACTERS:,}"
    return None


def _references(row: Row, column: str) -> list[str]:
    value = row.cells[column]
    if isinstance(value, str) and re.fullmatch(r"""\s*\[\s*(["'].*["']\s*)?\]\s*""", value, re.DOTALL):
        value = _list_in_cell(value)
    values = value if isinstance(value, list) else [value]
    return [text for item in values if (text := Row({column: item}, row.path, row.line).text(column))]


def _list_in_cell(text: str) -> object:
    """A list as JSON or pandas writes one into a cell; anything else is a sentence in brackets."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(text.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return text


def _lines(path: Path) -> list[str]:
    text = read_text(path).rstrip()
    return [tidy(line) for line in text.split("\n")] if text else []


def _lines_beside(path: Path, other: Path, count: int) -> list[str]:
    lines = _lines(path)
    if len(lines) < count <= read_text(path).count("\n"):  # the last outputs are empty, and their lines are there
        lines += [""] * (count - len(lines))
    if len(lines) != count:
        cause = f"has {len(lines)} lines, but {other} has {count} sentences; they must match line by line"
        raise InputError(cause, path, min(len(lines), count) + 1)
    return lines
