"""The records that travel between preparation, Label Studio and analysis."""

import hashlib
from collections.abc import Sized
from dataclasses import dataclass
from datetime import datetime
from importlib.metadata import version
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict

from converters.errors import InputError
from converters.rules import RuleType, parse_rule
from converters.words import Span, same_sentence

FORMAT = 1
VERSION = version("label-studio-knowns")
MAX_CHARACTERS = 2000
MAX_REQUEST_BYTES = 64 * 2**20

Interface = Literal["really-know", "should-know"]
Split = Literal["valid", "test"]
Kind = Literal["substitute", "delete", "insert", "move", "split"]
Review = Literal["accepted", "rejected"]
FailureType = Literal["left-out", "faulty-synonym", "added"]
Operation = Literal["identical", "elaboration", "split", "merge"]

INTERFACES: tuple[Interface, ...] = get_args(Interface)
SPLITS: tuple[Split, ...] = get_args(Split)
KINDS: tuple[Kind, ...] = get_args(Kind)
FAILURE_TYPES: tuple[FailureType, ...] = get_args(FailureType)
OPERATIONS: tuple[Operation, ...] = get_args(Operation)
SCALES = ("fluency", "simplicity", "adequacy")

PairKey = tuple[Split, str]
SideKey = tuple[Interface, Split, str]


def _known_format(number: int) -> int:
    if number != FORMAT:
        raise ValueError(f"this is format {number}, and this version of Knowns reads format {FORMAT}; upgrade Knowns")
    return number


def _spelled(rule: str) -> str:
    try:
        return str(parse_rule(rule))
    except InputError as error:
        raise ValueError(str(error)) from None


Format = Annotated[int, AfterValidator(_known_format)]
RuleText = Annotated[str, AfterValidator(_spelled)]


def plain_kind(dropped: Sized, added: Sized) -> Kind:
    """The kind of an edit that is no move and no split."""
    if not dropped:
        return "insert"
    return "substitute" if added else "delete"


def digest(*parts: object) -> str:
    """A short name for some content, the same on every run."""
    return hashlib.sha256("\x1f".join(map(str, parts)).encode()).hexdigest()[:16]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    def plain(self) -> dict[str, Any]:
        """The record as JSON values, without its absent fields."""
        return self.model_dump(mode="json", exclude_none=True)


class Pair(Record):
    """A corpus row. `simple` is the model's output, or None where it has yet to be generated."""

    id: str
    complex: str
    simple: str | None = None
    references: tuple[str, ...] = ()
    grade: str | None = None
    operation: Operation | None = None
    failed: bool | None = None


class Relevance(Record):
    word: str
    span: Span
    score: float


class Saliency(Record):
    """A changed word, and the complex words that mattered most to the model in writing it."""

    word: str
    span: Span
    ranked: tuple[Relevance, ...]
    convergence_error: float | None = None


class Candidate(Record):
    """A rule that may describe one change of a pair."""

    rule: RuleText
    type: RuleType
    kind: Kind
    complex_spans: tuple[Span, ...] = ()
    simple_spans: tuple[Span, ...] = ()
    origin: Literal["alignment", "ppdb"] = "alignment"
    group: int = 0
    suggested: bool = False
    slots: tuple[str, ...] = ()
    """The words that each slot covers, in the order of the slots' numbers."""
    rule_file: str | None = None
    lemmas: str | None = None
    """The rule with each word as its lemma."""
    pattern: str | None = None
    """The rule with its content words as slots."""
    support: int | None = None
    """How many of the references make the same edit."""


class Provenance(Record):
    """What made an explanation."""

    version: str = VERSION
    protocol: str = "standard"
    model: str | None = None
    revision: str | None = None
    prompt: str | None = None
    method: str | None = None
    parser: str | None = None
    rule_files: tuple[str, ...] = ()


class Explanation(Record):
    """Two sentences with their saliency table and candidates. `problem` says why a pair has neither."""

    id: str
    complex: str
    simple: str
    saliency: tuple[Saliency, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    trees: tuple[str, str] | None = None
    notes: tuple[str, ...] = ()
    problem: str | None = None
    made_by: Provenance | None = None

    @property
    def unchanged(self) -> bool:
        return same_sentence(self.complex, self.simple)


class Side(Explanation):
    """One interface's view of a pair, which is a task's data and a line of `pairs.jsonl`.

    `simple` is the `output` in Really-Know and the `reference` in Should-Know. Each side knows both,
    so that one export shows when the other side needed no annotator.
    """

    format: Format = FORMAT
    interface: Interface
    split: Split
    output: str | None = None
    reference: str | None = None
    references: tuple[str, ...] = ()
    grade: str | None = None
    operation: Operation | None = None
    failed: bool | None = None
    other_human_rules: tuple[str, ...] | None = None
    """The suggested rules of a second reference: what one human scores against another."""

    @property
    def key(self) -> SideKey:
        return self.interface, self.split, self.id

    @property
    def pair_key(self) -> PairKey:
        return self.split, self.id


@dataclass(frozen=True, slots=True)
class Choice:
    """A rule that one annotator chose."""

    rule: str
    typed: bool = False
    harmful: bool = False
    group: str | None = None
    review: Review | None = None


@dataclass(frozen=True, slots=True)
class Annotation:
    """One person's answer to one task. No choices means that no rule applies."""

    interface: Interface
    split: Split
    pair: str
    annotator: str
    choices: tuple[Choice, ...] = ()
    seconds: float | None = None
    failure: bool | None = None
    id: str = ""
    created: datetime | None = None
    overruled: Review | None = None
    """A manager's word on whether this annotation counts, in place of the protocol's."""

    @property
    def key(self) -> SideKey:
        return self.interface, self.split, self.pair


@dataclass(frozen=True, slots=True)
class Rating:
    """One person's marks, from 1 to 5, for one output."""

    split: Split
    pair: str
    annotator: str
    fluency: float
    simplicity: float
    adequacy: float
    failure_types: tuple[FailureType, ...] = ()
    seconds: float | None = None
    id: str = ""
    created: datetime | None = None
    overruled: Review | None = None


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that was left out, and why."""

    where: str
    reason: str

    def __str__(self) -> str:
        return f"{self.where}: {self.reason}"
