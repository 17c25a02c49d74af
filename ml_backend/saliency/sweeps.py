"""How the gradients of many changed words lie in one matrix, so that one sweep back through a model serves them all.

A word has a row for each position that can affect it: the whole source, and the output up to its last piece.
Padding has none.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch

from ml_backend.saliency.example import Example

_SOURCE_ROWS_A_SWEEP = 800
"""Enough for matrix products to run at full speed. It bounds a sweep's memory, however many words a pair changes."""


class Part(NamedTuple):
    """Some changed words of one example, by the positions of their pieces in the output."""

    example: int
    source_length: int
    words: list[list[int]]


def sweeps(examples: Sequence[Example]) -> Iterator[list[Part]]:
    """All the changed words, in order."""
    parts: list[Part] = []
    rows = 0
    for number, example in enumerate(examples):
        for pieces in example.changed_words.values():
            if parts and rows + len(example.source_ids) > _SOURCE_ROWS_A_SWEEP:
                yield parts
                parts, rows = [], 0
            if not parts or parts[-1].example != number:
                parts.append(Part(number, len(example.source_ids), []))
            parts[-1].words.append(pieces)
            rows += len(example.source_ids)
    yield parts


class Rows:
    """A sweep's rows on one side of the model, by part, position and word.

    Linear layers take them as one matrix. Attention takes a grid for each part, of positions by words.
    """

    def __init__(self, parts: Sequence[Part], reaches: Sequence[Sequence[int]], padded_length: int) -> None:
        """`reaches` says, by part and word, how many positions can affect the word."""
        grids = [torch.arange(max(reach))[:, None] < torch.tensor(reach) for reach in reaches]
        self.examples = [part.example for part in parts]
        self.tokens = torch.cat(
            [grid.nonzero()[:, 0] + example * padded_length for example, grid in zip(self.examples, grids, strict=True)]
        )
        """For each row, its token in the flattened batch."""
        self._shapes = [grid.shape for grid in grids]
        self._sizes = [grid.numel() for grid in grids]
        self._cells = torch.cat([grid.flatten() for grid in grids]).nonzero()[:, 0]
        self._is_full = len(self._cells) == sum(self._sizes)

    def pick(self, by_token: torch.Tensor) -> torch.Tensor:
        """Each row's share of something that the forward pass computed."""
        return by_token.flatten(end_dim=1).index_select(0, self.tokens)

    def cells(self, width: int) -> torch.Tensor:
        """Room for all the grids, end to end."""
        return torch.empty(sum(self._sizes), width)

    def spread(self, matrix: torch.Tensor) -> torch.Tensor:
        """The matrix in its cells, with zeros where a word has no row."""
        return matrix if self._is_full else self.cells(matrix.shape[1]).zero_().index_copy_(0, self._cells, matrix)

    def gather(self, cells: torch.Tensor) -> torch.Tensor:
        return cells if self._is_full else cells.index_select(0, self._cells)

    def grids(self, cells: torch.Tensor, *shape: int) -> list[torch.Tensor]:
        """A view for each part, in which a cell has this shape."""
        return [part.view(*grid, *shape) for part, grid in zip(cells.split(self._sizes), self._shapes, strict=True)]
