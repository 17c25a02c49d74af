"""Choosing among a pair's possible edits: one best account, and the likeliest alternatives to it.

Two small networks give each edit two chances: that a person would mark exactly it, and that they would mark
about the same words. The second network also sees what the first made of the edit's rivals.
`benchmarks/candidates.py --fit` makes their coefficients.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from converters.records.pairs import KINDS
from ml_backend.candidates.alignment import Alignment
from ml_backend.candidates.edits import Edit, possible_edits
from ml_backend.candidates.features import features
from ml_backend.runtime.encoder import Vectors

MOST_CANDIDATES = 15
_SUGGEST_FROM = 0.35
_LEAST_GAIN = 0.028
"""An alternative is offered when it adds this much to the expected number of marked edits on offer."""
_LEAST_CHANCE_IF_BACKED = 0.03

Coefficients = Mapping[str, Any]


@dataclass(frozen=True)
class Rivalry:
    """How a pair's edits bear on one another, as square matrices."""

    kinds: Any
    old_overlap: Any
    new_overlap: Any
    alike: Any
    """Of one kind, with half or more of their words in common on each side."""

    @classmethod
    def of(cls, alignment: Alignment, edits: Sequence[Edit]) -> Self:
        kinds = np.array([KINDS.index(edit.kind) for edit in edits])
        old = _overlap([edit.old for edit in edits], alignment.old.parse.is_word)
        new = _overlap([edit.new for edit in edits], alignment.new.parse.is_word)
        alike = np.equal.outer(kinds, kinds) & ~(old < 0.5) & ~(new < 0.5)
        alike[kinds == KINDS.index("split")] = False
        np.fill_diagonal(alike, True)
        return cls(kinds, old > 0, new > 0, alike)

    def context(self, chances: Vectors) -> Vectors:
        """For each edit, its own chances and those of its rivals of each kind on each side."""
        exact = chances[:, 0]
        by_kind = np.eye(len(KINDS), dtype=np.float32)[self.kinds] * exact[:, None]
        columns = [chances, (self.alike @ exact)[:, None]]
        for overlap in (self.old_overlap, self.new_overlap):
            rivals = overlap & ~self.alike
            columns += [np.minimum(rivals @ by_kind, 2), (rivals * chances[:, 1]).max(axis=1, keepdims=True)]
        return np.hstack(columns, dtype=np.float32)


@dataclass(frozen=True)
class Ranked:
    """A pair's possible edits. Each has the chance that it is marked exactly, and that it is marked about so."""

    edits: list[Edit]
    rivalry: Rivalry
    chances: Vectors

    @classmethod
    def of(cls, alignment: Alignment, more: Iterable[Edit] = (), coefficients: Coefficients | None = None) -> Self:
        edits = list(dict.fromkeys([*possible_edits(alignment), *more]))
        coefficients, rivalry = coefficients or fitted(), Rivalry.of(alignment, edits)
        if not edits:
            return cls(edits, rivalry, np.zeros((0, 2), np.float32))
        rows = features(alignment, edits)
        context = rivalry.context(network(rows, coefficients, "first"))
        return cls(edits, rivalry, network(np.hstack([rows, context]), coefficients, "second"))

    def likely(self) -> list[Edit]:
        """The likely edits that share no word, best first."""
        overlap = self.rivalry.old_overlap | self.rivalry.new_overlap
        chosen: list[int] = []
        for edit in np.argsort(-self.chances.sum(axis=1), kind="stable").tolist():
            if self.chances[edit, 1] >= _SUGGEST_FROM and not overlap[edit, chosen].any():
                chosen.append(edit)
        return [self.edits[edit] for edit in chosen]

    def alternatives(self, suggested: Sequence[Edit], backed: Collection[Edit] = ()) -> list[Edit]:
        """The other edits that are worth offering, best first. `backed` edits are in a rule file."""
        exact, about = self.chances.T
        offered = [place for place, edit in enumerate(self.edits) if edit in suggested]
        bonus = _LEAST_GAIN * (about >= _LEAST_CHANCE_IF_BACKED) * [edit in backed for edit in self.edits]
        others: list[Edit] = []
        while self.edits and len(suggested) + len(others) < MOST_CANDIDATES:
            uncovered = exact * ~self.rivalry.alike[offered].any(axis=0)
            # Of edits that cover as much, the one that a person would cut the same way is the better choice.
            gain = 0.8 * (self.rivalry.alike @ uncovered) + 0.2 * exact + bonus
            gain[offered] = 0
            if gain.max() < _LEAST_GAIN and (suggested or others):
                break
            offered.append(int(gain.argmax()))
            others.append(self.edits[offered[-1]])
        return others


def network(rows: Vectors, coefficients: Coefficients, name: str) -> Vectors:
    hidden = np.maximum(rows @ coefficients[f"{name}_hidden"] + coefficients[f"{name}_hidden_bias"], 0)
    logits = hidden @ coefficients[f"{name}_output"] + coefficients[f"{name}_output_bias"]
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), dtype=np.float32)


@cache
def fitted() -> Coefficients:
    with files(__package__).joinpath("ranker.npz").open("rb") as file:
        return {name: values.astype(np.float32) for name, values in np.load(file).items()}


def _overlap(stretches: Sequence[tuple[int, int]], is_word: Sequence[bool]) -> Any:
    """The Jaccard overlap of each two stretches' words; NaN where neither has any."""
    starts, ends = np.cumsum([0, *is_word])[np.array(stretches, dtype=int).reshape(-1, 2)].T
    shared = np.maximum(np.minimum.outer(ends, ends) - np.maximum.outer(starts, starts), 0)
    with np.errstate(invalid="ignore"):
        return shared / (np.add.outer(ends - starts, ends - starts) - shared)
