"""Choosing among a pair's possible edits: one best account, and the likeliest alternatives to it.

Two small networks give each edit two chances: that a person would mark exactly it, and that they would mark
about the same words. The second network also sees what the first made of the edit's rivals.
`benchmarks/candidates.py --fit` makes their coefficients.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from converters.records.pairs import KINDS
from ml_backend.candidates.alignment import Alignment
from ml_backend.candidates.edits import Edit
from ml_backend.runtime.encoder import Vectors

MOST_CANDIDATES = 15
_SUGGEST_FROM = 0.35
_LEAST_GAIN = 0.03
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


def chances(rows: Vectors, rivalry: Rivalry, coefficients: Coefficients) -> Vectors:
    """For each edit, the chance that it is marked exactly, and the chance that it is marked about so."""
    first = network(rows, coefficients, "first")
    return network(np.hstack([rows, rivalry.context(first)]), coefficients, "second")


def network(rows: Vectors, coefficients: Coefficients, name: str) -> Vectors:
    hidden = np.maximum(rows @ coefficients[f"{name}_hidden"] + coefficients[f"{name}_hidden_bias"], 0)
    logits = hidden @ coefficients[f"{name}_output"] + coefficients[f"{name}_output_bias"]
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2), dtype=np.float32)


def select(chance: Vectors, rivalry: Rivalry, backed: Collection[int] = ()) -> tuple[list[int], list[int]]:
    """The suggested edits and their alternatives, each best first. `backed` edits are in a rule file."""
    exact, about = chance.T
    overlap = rivalry.old_overlap | rivalry.new_overlap
    suggested: list[int] = []
    for edit in np.argsort(-(exact + about), kind="stable").tolist():
        if about[edit] >= _SUGGEST_FROM and not overlap[edit, suggested].any() and len(suggested) < MOST_CANDIDATES:
            suggested.append(edit)

    offered = list(suggested)
    bonus = np.zeros(len(exact))
    bonus[[edit for edit in backed if about[edit] >= _LEAST_CHANCE_IF_BACKED]] = _LEAST_GAIN
    while len(offered) < MOST_CANDIDATES:
        uncovered = exact * ~rivalry.alike[offered].any(axis=0)
        # Of edits that cover as much, the one that a person would cut the same way is the better choice.
        gain = 0.8 * (rivalry.alike @ uncovered) + 0.2 * exact + bonus
        gain[offered] = 0
        if gain.max() < _LEAST_GAIN and offered:
            break
        offered.append(int(gain.argmax()))
    return suggested, offered[len(suggested) :]


@cache
def fitted() -> Coefficients:
    with files(__package__).joinpath("ranker.npz").open("rb") as file:
        return {name: values.astype(np.float32) for name, values in np.load(file).items()}


def _overlap(stretches: Sequence[tuple[int, int]], is_word: Sequence[bool]) -> Any:
    """The Jaccard overlap of each two stretches' words; NaN where neither has any."""
    starts, ends = np.cumsum([0, *is_word])[np.array(stretches)].T
    shared = np.maximum(np.minimum.outer(ends, ends) - np.maximum.outer(starts, starts), 0)
    with np.errstate(invalid="ignore"):
        return shared / (np.add.outer(ends - starts, ends - starts) - shared)
