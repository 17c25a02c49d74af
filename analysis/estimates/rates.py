"""Rates with their counts and intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Self

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 1000
HANDFUL = 10
"""Fewer pairs than this give no rate worth reading."""

Counts = Sequence[tuple[int, int]]
"""For each pair, a part and a whole."""


@dataclass(frozen=True)
class Rate:
    """A share, with a 95% bootstrap interval that resamples pairs."""

    part: int
    whole: int
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, counts: Counts) -> Self:
        part, whole = sum(count[0] for count in counts), sum(count[1] for count in counts)
        return cls(part, whole, *_interval(_resampled(counts, seed=0))) if whole else cls(0, 0)

    @property
    def value(self) -> float | None:
        return self.part / self.whole if self.whole else None


def difference(first: Counts, second: Counts) -> tuple[float, float]:
    """The 95% interval of one rate less another, each over its own pairs."""
    return _interval(_resampled(first, seed=0) - _resampled(second, seed=1))


def at_least(part: int, whole: int) -> float:
    """Wilson's 95% lower bound on a share, so that 3 of 3 ranks below 30 of 32."""
    if not whole:
        return 0.0
    z, share = 1.96, part / whole
    margin = z * sqrt(share * (1 - share) / whole + z**2 / (4 * whole**2))
    return max(0.0, round((share + z**2 / (2 * whole) - margin) / (1 + z**2 / whole), 12))


def _resampled(counts: Counts, seed: int) -> NDArray[np.float64]:
    """Pairs with the same counts are interchangeable, so a resample is one multinomial draw, however many there are."""
    kinds, numbers = np.unique(np.array(counts), axis=0, return_counts=True)
    parts, wholes = (np.random.default_rng(seed).multinomial(len(counts), numbers / len(counts), RESAMPLES) @ kinds).T
    return np.asarray(np.where(wholes > 0, parts / np.maximum(wholes, 1), np.nan))


def _interval(values: NDArray[np.float64]) -> tuple[float, float]:
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)
