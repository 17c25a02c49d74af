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

from ml_backend.runtime.kernels import unpadded
from ml_backend.saliency.forced import ForcedPass, Gradients
from ml_backend.saliency.t5.layers import Attention, GatedFeedForward, Norm, ReluFeedForward, Tape
from ml_backend.saliency.t5.sweeps import Rows, Sweep, sweeps

_FEED_FORWARD: dict[str, type[ReluFeedForward | GatedFeedForward]] = {
    "relu": ReluFeedForward,
    "gated-gelu_new": GatedFeedForward,
}


def is_covered(model: Any) -> bool:
    return model.device.type == "cpu" and model.config.model_type == "t5" and _activation(model.config) in _FEED_FORWARD


def gradients(forced: ForcedPass, embeddings: Tensor) -> Gradients:
    with torch.enable_grad(), _without_padding(forced), _recording(forced.model) as (tape, decoded):
        output = forced.run(embeddings.detach(), output_attentions=True)
        log_probabilities = forced.scored(output)
        # The head reads each piece's state alone, so one pass back through it serves all the words.
        (at_head,) = torch.autograd.grad(log_probabilities.sum(), decoded)
    encoder = _Encoder(forced.model.get_encoder(), tape, output.encoder_attentions)
    decoder = _Decoder(forced.model.get_decoder(), tape, output.decoder_attentions, output.cross_attentions)

    found: list[list[Tensor]] = [[] for _ in forced.examples]
    for sweep in sweeps(forced.examples):
        at_embeddings = encoder.back(decoder.back(sweep.pieces.pick(at_head), sweep), sweep.source)
        for example, grid in zip(sweep.source.examples, sweep.source.grids(at_embeddings, -1), strict=True):
            found[example].append(grid.transpose(0, 1))
    return Gradients(log_probabilities.detach(), [torch.cat(words) for words in found])


def _activation(config: Any) -> str:
    return f"{'gated-' * config.is_gated_act}{config.dense_act_fn}"


@contextmanager
def _without_padding(forced: ForcedPass) -> Iterator[None]:
    decoder = dict(forced.model.get_decoder().named_modules())
    reading = [decoder.pop(name) for name in list(decoder) if name.endswith(("EncDecAttention.k", "EncDecAttention.v"))]
    with (
        unpadded([*forced.model.get_encoder().modules(), *reading], forced.mask),
        unpadded(decoder.values(), forced.target_mask),
    ):
        yield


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


class _Block:
    """Each of a block's layers adds, to the states, a function of their norm."""

    def __init__(self, block: Any, config: Any, tape: Tape, own: Tensor, cross: Tensor | None = None) -> None:
        self._norms = [Norm(layer.layer_norm, tape, config.layer_norm_epsilon) for layer in block.layer]
        self._own = Attention(block.layer[0].SelfAttention, tape, own)
        self._feed_forward = _FEED_FORWARD[_activation(config)](block.layer[-1].DenseReluDense, tape)
        if cross is not None:
            self._cross = Attention(block.layer[1].EncDecAttention, tape, cross)

    def back_through_feed_forward(self, gradient: Tensor, rows: Rows) -> None:
        gradient += self._norms[-1].back(self._feed_forward.back(gradient, rows), rows)

    def back_through_cross_attention(self, gradient: Tensor, rows: Rows, at_source: Tensor, source: Rows) -> None:
        asking, asked = self._cross.back(gradient, rows, source)
        gradient += self._norms[1].back(asking, rows)
        at_source += asked

    def back_through_self_attention(self, gradient: Tensor, rows: Rows) -> None:
        asking, asked = self._own.back(gradient, rows, rows)
        gradient += self._norms[0].back(asking.add_(asked), rows)


class _Stack:
    def __init__(self, stack: Any, tape: Tape, *attentions: tuple[Tensor, ...]) -> None:
        self._last_norm = Norm(stack.final_layer_norm, tape, stack.config.layer_norm_epsilon)
        self._blocks = [
            _Block(block, stack.config, tape, *weights)
            for block, *weights in zip(stack.block, *attentions, strict=True)
        ]


class _Encoder(_Stack):
    def back(self, gradient: Tensor, source: Rows) -> Tensor:
        """From its last states to the embeddings."""
        gradient = self._last_norm.back(gradient, source)
        for block in reversed(self._blocks):
            block.back_through_feed_forward(gradient, source)
            block.back_through_self_attention(gradient, source)
        return gradient


class _Decoder(_Stack):
    def back(self, gradient: Tensor, sweep: Sweep) -> Tensor:
        """From its last states, at the words' own pieces, to the encoder's."""
        rows = sweep.pieces
        gradient = self._last_norm.back(gradient, rows)
        at_source = sweep.source.cells(gradient.shape[1]).zero_()
        for block in reversed(self._blocks):
            block.back_through_feed_forward(gradient, rows)
            block.back_through_cross_attention(gradient, rows, at_source, sweep.source)
            if rows is sweep.pieces:  # only self-attention carries a gradient to earlier positions
                gradient, rows = sweep.target.gather(rows.spread(gradient)), sweep.target
            if block is not self._blocks[0]:  # whose self-attention comes before any sight of the source
                block.back_through_self_attention(gradient, rows)
        return at_source
