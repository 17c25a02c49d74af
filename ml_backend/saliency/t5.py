"""T5's and Flan-T5's derivative, written out for the CPU.

Transformers runs the forward pass, and hooks note what each layer saw. Autograd would then go back through the whole
padded batch once for each word; this goes back through only the rows that `sweeps` lists. Layers are found by the
names that they have in checkpoints.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor

from ml_backend.kernels import Firing, linear
from ml_backend.saliency.forced import ForcedPass, Gradients
from ml_backend.saliency.sweeps import Part, Rows, sweeps

Tape = dict[torch.nn.Module, Tensor]
"""What each norm was given, and what each projection gave."""


def is_covered(model: Any) -> bool:
    config = model.config
    return model.device.type == "cpu" and config.model_type == "t5" and config.feed_forward_proj in _FEED_FORWARD


def gradients(forced: ForcedPass, embeddings: Tensor) -> Gradients:
    encoder, decoder = forced.model.get_encoder(), forced.model.get_decoder()
    with torch.enable_grad(), _recording(forced.model) as (tape, decoded):
        output = forced.run(embeddings.detach(), output_attentions=True)
        log_probabilities = forced.scored(output)
        # The head reads each piece's state alone, so one pass back through it serves all the words.
        (at_head,) = torch.autograd.grad(log_probabilities.sum(), decoded)
    encoding = _Stack(encoder, tape, output.encoder_attentions)
    decoding = _Stack(decoder, tape, output.decoder_attentions, output.cross_attentions)

    found: list[list[Tensor]] = [[] for _ in forced.examples]
    for parts in sweeps(forced.examples):
        source = Rows(parts, [[part.source_length] * len(part.words) for part in parts], embeddings.shape[1])
        target = Rows(parts, [[pieces[-1] + 1 for pieces in part.words] for part in parts], at_head.shape[1])
        at_encoded = decoding.back_to_source(_own_pieces(at_head, parts, target), target, source)
        for part, grid in zip(parts, source.grids(encoding.back(at_encoded, source), -1), strict=True):
            found[part.example].append(grid.transpose(0, 1))
    return Gradients(log_probabilities.detach(), [torch.cat(words) for words in found])


@contextmanager
def _recording(model: Any) -> Iterator[tuple[Tape, list[Tensor]]]:
    """Also gives the decoder's last states, from which autograd takes over."""
    tape: Tape = {}
    decoded: list[Tensor] = []
    with ExitStack() as hooks:
        for name, module in model.named_modules():
            if name.endswith("layer_norm"):
                hooks.enter_context(module.register_forward_pre_hook(lambda m, inputs: tape.update({m: inputs[0]})))
            elif name.endswith((".q", ".k", ".v", ".wi", ".wi_0", ".wi_1")):
                hooks.enter_context(module.register_forward_hook(lambda m, _, output: tape.update({m: output})))
        last = model.get_decoder().final_layer_norm
        hooks.enter_context(last.register_forward_hook(lambda _, __, states: decoded.append(states.requires_grad_())))
        yield tape, decoded


def _own_pieces(at_head: Tensor, parts: list[Part], target: Rows) -> Tensor:
    """Each word's rows start with the head's gradient at the word's own pieces, and zero elsewhere."""
    cells = target.cells(at_head.shape[-1]).zero_()
    for part, grid in zip(parts, target.grids(cells, -1), strict=True):
        for word, pieces in enumerate(part.words):
            grid[pieces, word] = at_head[part.example, pieces]
    return target.gather(cells)


def _through(layer: Any, gradient: Tensor) -> Tensor:
    return linear(gradient, layer.weight.T)


class _Norm:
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


class _Attention:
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
            # Heads, asking and asked positions, words, and a head's width.
            t, s = len(queries), len(keys)
            weights = self._weights[example, :, :t, :s]
            scores = torch.einsum("twhd,hsd->htws", mixed, self._values[example, :, :s]).mul_(weights[:, :, None])
            scores.addcmul_(weights[:, :, None], scores.sum(dim=-1, keepdim=True), value=-1)
            queries.copy_(torch.einsum("htws,hsd->twhd", scores, self._keys[example, :, :s]))
            keys.copy_(torch.einsum("htws,htd->swhd", scores, self._queries[example, :, :t]))
            values.copy_(torch.einsum("hts,twhd->swhd", weights, mixed))
        at_asked = _through(self._layer.k, asked.gather(at_keys)).add_(_through(self._layer.v, asked.gather(at_values)))
        return _through(self._layer.q, asking.gather(at_queries)), at_asked


class _ReluFeedForward:
    def __init__(self, layer: Any, tape: Tape) -> None:
        self._layer, self._firing = layer, Firing.of(tape.pop(layer.wi))

    def back(self, gradient: Tensor, rows: Rows) -> Tensor:
        firing = self._firing.select(rows.tokens)
        return firing.expand(firing.project(gradient, self._layer.wo.weight.T), self._layer.wi.weight)


class _GatedFeedForward:
    def __init__(self, layer: Any, tape: Tape) -> None:
        gate, value = tape.pop(layer.wi_0), tape.pop(layer.wi_1)
        self._layer = layer
        self._by_gate = torch.ops.aten.gelu_backward(value, gate, approximate="tanh")
        self._by_value = torch.nn.functional.gelu(gate, approximate="tanh")

    def back(self, gradient: Tensor, rows: Rows) -> Tensor:
        hidden = _through(self._layer.wo, gradient)
        through_gate = _through(self._layer.wi_0, rows.pick(self._by_gate).mul_(hidden))
        return through_gate.add_(_through(self._layer.wi_1, rows.pick(self._by_value).mul_(hidden)))


_FEED_FORWARD: dict[str, type[_ReluFeedForward | _GatedFeedForward]] = {
    "relu": _ReluFeedForward,
    "gated-gelu": _GatedFeedForward,
}


class _Stack:
    """An encoder or a decoder. Each of its layers adds, to the states, a function of their norm."""

    def __init__(self, stack: Any, tape: Tape, own: tuple[Tensor, ...], cross: tuple[Tensor, ...] = ()) -> None:
        epsilon, feed_forward = stack.config.layer_norm_epsilon, _FEED_FORWARD[stack.config.feed_forward_proj]
        blocks = [block.layer for block in stack.block]
        self._last_norm = _Norm(stack.final_layer_norm, tape, epsilon)
        self._norms = [[_Norm(layer.layer_norm, tape, epsilon) for layer in block] for block in blocks]
        self._own = [_Attention(block[0].SelfAttention, tape, weights) for block, weights in zip(blocks, own, strict=True)]
        self._cross = [_Attention(blocks[n][1].EncDecAttention, tape, weights) for n, weights in enumerate(cross)]
        self._feed_forward = [feed_forward(block[-1].DenseReluDense, tape) for block in blocks]

    def back(self, gradient: Tensor, rows: Rows) -> Tensor:
        """From an encoder's states to its embeddings."""
        gradient = self._last_norm.back(gradient, rows)
        for block in reversed(range(len(self._norms))):
            gradient += self._norms[block][-1].back(self._feed_forward[block].back(gradient, rows), rows)
            gradient += self._norms[block][0].back(Tensor.add_(*self._own[block].back(gradient, rows, rows)), rows)
        return gradient

    def back_to_source(self, gradient: Tensor, rows: Rows, source: Rows) -> Tensor:
        gradient = self._last_norm.back(gradient, rows)
        at_source = source.cells(gradient.shape[1]).zero_()
        for block in reversed(range(len(self._norms))):
            gradient += self._norms[block][-1].back(self._feed_forward[block].back(gradient, rows), rows)
            asking, asked = self._cross[block].back(gradient, rows, source)
            at_source += asked
            if block:
                gradient += self._norms[block][1].back(asking, rows)
                gradient += self._norms[block][0].back(Tensor.add_(*self._own[block].back(gradient, rows, rows)), rows)
        return at_source
