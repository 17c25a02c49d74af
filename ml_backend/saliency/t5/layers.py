"""The way back through each of T5's layers: from the gradient at its output to that at its input, row by row."""

from typing import Any

import torch
from torch import Tensor

from ml_backend.runtime.kernels import Firing, linear
from ml_backend.saliency.t5.sweeps import Rows

Tape = dict[torch.nn.Module, Tensor]
"""What each norm was given in the forward pass, and what each projection gave. A layer takes its own entries off."""


class Norm:
    def __init__(self, layer: Any, tape: Tape, epsilon: float) -> None:
        inputs = tape.pop(layer)
        self._weight = layer.weight
        self._scale = inputs.square().mean(dim=-1, keepdim=True).add_(epsilon).rsqrt_()
        self._unit = inputs * self._scale

    def back(self, gradient: Tensor, rows: Rows) -> Tensor:
        """Overwrites `gradient`."""
        unit = rows.pick(self._unit)
        along = torch.linalg.vecdot(gradient.mul_(self._weight), unit)[:, None]
        return gradient.addcmul_(unit, along, value=-1 / unit.shape[1]).mul_(rows.pick(self._scale))


class Attention:
    def __init__(self, layer: Any, tape: Tape, weights: Tensor) -> None:
        self._layer, self._weights, self._heads = layer, weights, weights.shape[1]
        self._queries, self._keys, self._values = (
            tape.pop(projection).unflatten(-1, (self._heads, -1)).transpose(1, 2)
            for projection in (layer.q, layer.k, layer.v)
        )

    def back(self, gradient: Tensor, asking: Rows, asked: Rows) -> tuple[Tensor, Tensor]:
        """The gradients at the states that ask, and at those that are attended to."""
        at_mixed = asking.spread(_through(self._layer.o, gradient))
        width, heads = at_mixed.shape[1], self._heads
        at_queries, at_keys, at_values = asking.cells(width), asked.cells(width), asked.cells(width)
        for example, mixed, queries, keys, values in zip(
            asking.examples,
            *(asking.grids(cells, heads, -1) for cells in (at_mixed, at_queries)),
            *(asked.grids(cells, heads, -1) for cells in (at_keys, at_values)),
            strict=True,
        ):
            # t asks and s is attended to; w is a word, h a head, and d a dimension of it.
            t, s = len(queries), len(keys)
            weights = self._weights[example, :, :t, :s]
            scores = torch.einsum("twhd,hsd->htws", mixed, self._values[example, :, :s]).mul_(weights[:, :, None])
            scores.addcmul_(weights[:, :, None], scores.sum(dim=-1, keepdim=True), value=-1)
            queries.copy_(torch.einsum("htws,hsd->twhd", scores, self._keys[example, :, :s]))
            keys.copy_(torch.einsum("htws,htd->swhd", scores, self._queries[example, :, :t]))
            values.copy_(torch.einsum("hts,twhd->swhd", weights, mixed))
        at_asked = _through(self._layer.k, asked.gather(at_keys)).add_(_through(self._layer.v, asked.gather(at_values)))
        return _through(self._layer.q, asking.gather(at_queries)), at_asked


class ReluFeedForward:
    def __init__(self, layer: Any, tape: Tape) -> None:
        self._layer, self._firing = layer, Firing.of(tape.pop(layer.wi))

    def back(self, gradient: Tensor, rows: Rows) -> Tensor:
        firing = self._firing.select(rows.tokens)
        return firing.expand(firing.project(gradient, self._layer.wo.weight.T), self._layer.wi.weight)


class GatedFeedForward:
    def __init__(self, layer: Any, tape: Tape) -> None:
        gate, value = tape.pop(layer.wi_0), tape.pop(layer.wi_1)
        self._layer = layer
        self._by_gate = torch.ops.aten.gelu_backward(value, gate, approximate="tanh")
        self._by_value = torch.nn.functional.gelu(gate, approximate="tanh")

    def back(self, gradient: Tensor, rows: Rows) -> Tensor:
        hidden = _through(self._layer.wo, gradient)
        through_gate = _through(self._layer.wi_0, rows.pick(self._by_gate).mul_(hidden))
        return through_gate.add_(_through(self._layer.wi_1, rows.pick(self._by_value).mul_(hidden)))


def _through(layer: Any, gradient: Tensor) -> Tensor:
    return linear(gradient, layer.weight.T)
