"""How much simpler a system's outputs are. It belongs beside harm, since a system that copies harms nothing."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from analysis.metrics.fkgl import fkgl
from converters.records.pairs import Side
from converters.text.outputs import is_copy
from converters.text.words import words


@dataclass(frozen=True)
class Simplicity:
    source_grade: float
    grade: float
    """Flesch-Kincaid's, where lower is easier."""
    copied: float
    """The share of the outputs that repeat their source."""
    length: float
    """The outputs' words, as a share of the sources'."""

    @classmethod
    def of(cls, outputs: Collection[Side]) -> Self:
        return cls(
            source_grade=fkgl(side.complex for side in outputs),
            grade=fkgl(side.simple for side in outputs),
            copied=sum(is_copy(side.complex, side.simple) for side in outputs) / len(outputs),
            length=sum(len(words(s.simple)) for s in outputs) / max(1, sum(len(words(s.complex)) for s in outputs)),
        )
