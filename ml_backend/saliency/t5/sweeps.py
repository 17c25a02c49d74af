"""How the gradients of many changed words lie in one matrix, so that one sweep back through a model serves them all.

A word has a row for each position that can affect it. Padding has none.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor

from ml_backend.saliency.example import Example

_SOURCE_ROWS_A_SWEEP = 800
"""Enough for matrix products to run at full speed. It bounds a sweep's memory, however many words a pair changes."""


class Rows:
    """A sweep's rows on one side of the model, by example, position and word.

    Linear layers take them as one matrix. Attention takes a grid of cells for each example, of positions by words.
    """

    def __init__(self, has_row: dict[int, Tensor], padded_length: int) -> None:
        """`has_row` marks the cells of each example, by its place in the batch."""
        self.examples = list(has_row)
        self.tokens = torch.cat([example * padded_length + grid.nonzero()[:, 0] for example, grid in has_row.items()])
        """For each row, its token in the flattened batch."""
        self._shapes = [grid.shape for grid in has_row.values()]
        self._sizes = [grid.numel() for grid in has_row.values()]
        self._cells = torch.cat([grid.flatten() for grid in has_row.values()]).nonzero()[:, 0]
        self._is_full = len(self._cells) == sum(self._sizes)

    def pick(self, by_token: Tensor) -> Tensor:
        """Each row's share of something that the forward pass computed."""
        return by_token.flatten(end_dim=1).index_select(0, self.tokens)

    def cells(self, width: int) -> Tensor:
        """Room for all the grids, end to end."""
        return torch.empty(sum(self._sizes), width)

    def spread(self, matrix: Tensor) -> Tensor:
        """The matrix in its cells, with zeros where a word has no row."""
        return matrix if self._is_full else self.cells(matrix.shape[1]).zero_().index_copy_(0, self._cells, matrix)

    def gather(self, cells: Tensor) -> Tensor:
        return cells if self._is_full else cells.index_select(0, self._cells)

    def grids(self, cells: Tensor, *shape: int) -> list[Tensor]:
        """A view for each example, in which a cell has this shape."""
        parts = torch.split(cells, self._sizes)
        return [part.view(*grid, *shape) for part, grid in zip(parts, self._shapes, strict=True)]


class Sweep(NamedTuple):
    source: Rows
    target: Rows
    """The output up to each word's last piece."""
    pieces: Rows
    """Each word's own pieces, in the same grids as `target`."""

    @classmethod
    def of(cls, examples: Sequence[Example], words: dict[int, list[list[int]]]) -> Self:
        """`words` holds, by example, the positions of each word's pieces."""
        source, target, own = {}, {}, {}
        for number, positions in words.items():
            ends = torch.tensor([pieces[-1] for pieces in positions])
            source[number] = torch.ones(len(examples[number].source_ids), len(positions), dtype=torch.bool)
            target[number] = torch.arange(int(ends.max()) + 1)[:, None] <= ends
            own[number] = torch.zeros_like(target[number])
            for word, pieces in enumerate(positions):
                own[number][pieces, word] = True
        source_length = max(len(example.source_ids) for example in examples)
        target_length = max(len(example.target_ids) for example in examples)
        return cls(Rows(source, source_length), Rows(target, target_length), Rows(own, target_length))


def sweeps(batch: Sequence[Example]) -> Iterator[Sweep]:
    """For all the changed words, in order."""
    words: dict[int, list[list[int]]] = {}
    rows = 0
    for number, example in enumerate(batch):
        for pieces in example.changed_words.values():
            if words and rows + len(example.source_ids) > _SOURCE_ROWS_A_SWEEP:
                yield Sweep.of(batch, words)
                words, rows = {}, 0
            words.setdefault(number, []).append(pieces)
            rows += len(example.source_ids)
    yield Sweep.of(batch, words)
