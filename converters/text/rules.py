"""The rule notation: `complex side → simple side`, with `∅` for an empty side and slots such as `[NP,1]`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

from converters.errors import InputError
from converters.text.words import fold, penn, tokens

RuleType = Literal["lexical", "syntactic"]
RULE_TYPES: tuple[RuleType, ...] = ("lexical", "syntactic")
EMPTY = "∅"

_ARROW = re.compile(r"[-–—=]>|[→⟶⇒]")
_SLOT = re.compile(r"\[\s*((?!\d)[^\s\[\]]+?)\s*,\s*([0-9]{1,6})\s*\]")


@dataclass(frozen=True, slots=True)
class Slot:
    """Any words that form a `label`. A number ties a slot to its place on the other side."""

    label: str
    number: int

    def __str__(self) -> str:
        return f"[{self.label},{self.number}]"


RuleSide = tuple[str | Slot, ...]


@dataclass(frozen=True, slots=True)
class Rule:
    """A rule in its one spelling, so that equal rules compare and print equal.

    >>> str(Rule.parse(" [np,2] Which  [VP,5]=>[np,2] . It [VP,5]"))
    '[NP,1] which [VP,2] → [NP,1] . it [VP,2]'
    """

    complex: RuleSide
    simple: RuleSide

    @classmethod
    def of(cls, complex_side: Iterable[str | Slot], simple_side: Iterable[str | Slot]) -> Self:
        numbers: dict[int, int] = {}

        def spelled(part: str | Slot) -> str | Slot:
            if isinstance(part, str):
                return fold(part)
            return Slot(part.label.upper(), numbers.setdefault(part.number, len(numbers) + 1))

        return cls(tuple(map(spelled, complex_side)), tuple(map(spelled, simple_side)))

    @classmethod
    def parse(cls, text: str) -> Self:
        halves = _ARROW.split(text)
        if len(halves) != 2:
            raise InputError(f"the rule {text.strip()!r} needs exactly one arrow, as in: old words -> new words")
        rule = cls.of(*map(parse_side, halves))
        if not (rule.complex or rule.simple):
            raise InputError(f"the rule {text.strip()!r} has no words on either side")
        return rule

    @classmethod
    def typed(cls, text: str) -> Self:
        """A rule as a person types it. Its words are cut as offered rules' are, so `Islam's` can match `islam 's`."""
        rule = cls.parse(text)
        rule = cls.of(_tokenised(rule.complex), _tokenised(rule.simple))
        if rule.complex == rule.simple:
            raise InputError(f"the rule {text.strip()!r} changes nothing")
        return rule

    @classmethod
    def between(cls, complex_words: str, simple_words: str) -> Self:
        """The lexical rule that rewrites some running text as some other."""
        return cls.of(_tokenised((complex_words,)), _tokenised((simple_words,)))

    @property
    def slots(self) -> list[Slot]:
        return list(dict.fromkeys(part for part in self.complex + self.simple if isinstance(part, Slot)))

    @property
    def type(self) -> RuleType:
        return "syntactic" if self.slots else "lexical"

    def __str__(self) -> str:
        return f"{side_text(self.complex)} → {side_text(self.simple)}"


@lru_cache(maxsize=2**16)
def parse_rule(text: str) -> Rule:
    """`Rule.parse`, remembered: a table repeats each rule many times."""
    return Rule.parse(text)


def parse_side(text: str) -> RuleSide:
    pieces = _SLOT.split(text.replace(EMPTY, " "))
    parts: list[str | Slot] = list(pieces[0].split())
    for label, number, following in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        parts += [Slot(label, int(number)), *following.split()]
    return () if parts in (["ø"], ["Ø"]) else tuple(parts)


def side_text(side: RuleSide) -> str:
    return " ".join(map(str, side)) or EMPTY


def side_words(side: RuleSide) -> list[str]:
    return [part for part in side if isinstance(part, str)]


def rule_token(token: str) -> str:
    """A sentence's token as a rule spells it. The notation's own signs get names, as brackets do."""
    return {"→": "-arrow-", "⟶": "-arrow-", "⇒": "-arrow-", EMPTY: "-empty-"}.get(token) or penn(token)


def _tokenised(side: RuleSide) -> list[str | Slot]:
    parts: list[str | Slot] = []
    for part in side:
        parts += [rule_token(token.text) for token in tokens(part)] if isinstance(part, str) else [part]
    return parts
