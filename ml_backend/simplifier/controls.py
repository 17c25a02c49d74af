"""The five simple-to-complex ratios of Sheang and Saggion (2021), as tokens such as `C_0.95`."""

import math
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from rapidfuzz.distance import Indel

from converters.errors import InputError
from converters.records.pairs import Pair
from converters.text.words import words
from ml_backend.syntax.parser import Parser

CONTROLS = ("W", "C", "L", "WR", "DTD")
"""Words, characters, Levenshtein similarity, word rank, and dependency tree depth."""

STEP = 0.05
VALUES = tuple(round(STEP * n, 2) for n in range(1, 41))
THESIS_CONTROLS = "W_1.05 C_0.95 L_0.75 WR_0.75 DTD_0.75"


def control_token(name: str, ratio: float) -> str:
    return f"{name}_{min(VALUES, key=lambda value: abs(value - ratio)):.2f}"


def spell(ratios: Mapping[str, float]) -> str:
    return " ".join(control_token(name, ratios[name]) for name in CONTROLS)


def read_controls(text: str) -> dict[str, float]:
    try:
        ratios = {name: float(value) for name, value in (token.split("_") for token in text.split())}
    except ValueError:
        ratios = {}
    if set(ratios) != set(CONTROLS):
        raise InputError(f"The controls {text!r} must give all five ratios, as in {THESIS_CONTROLS!r}.")
    return ratios


def measure(pairs: Sequence[Pair], parser: Parser) -> list[str]:
    """The controls that lead from each pair's complex sentence to its first reference."""
    before = parser.parse([pair.complex for pair in pairs])
    after = parser.parse([pair.references[0] for pair in pairs])
    return [
        spell(
            {
                "W": len(new) / len(old),
                "C": len(new.text) / len(old.text),
                "L": Indel.normalized_similarity(old.text, new.text),  # the Levenshtein ratio
                "WR": _word_rank(new.text) / _word_rank(old.text),
                "DTD": new.depth / old.depth,
            }
        )
        for old, new in zip(before, after, strict=True)
    ]


def _word_rank(text: str) -> float:
    """The upper quartile of the words' log frequency ranks."""
    ranks = _ranks()
    return float(np.quantile([math.log(2 + ranks.get(word.key, len(ranks))) for word in words(text)] or [1], 0.75))


@cache
def _ranks() -> dict[str, int]:
    from wordfreq import top_n_list

    return {word: rank for rank, word in enumerate(top_n_list("en", 100_000))}
