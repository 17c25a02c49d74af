"""Faster ways to compute the same layers, for a model whose weights need no gradient."""

import platform
import warnings
from collections.abc import Callable
from types import MethodType
from typing import Any

import numpy as np
import torch


def frozen(model: Any) -> Any:
    """The model ready for inference, with gradients for its inputs alone.

    On x86 its linear layers go through oneDNN: PyTorch's default, MKL, runs at half the speed on AMD processors.
    """
    model.eval().requires_grad_(False)
    is_on_cpu = model.device.type == "cpu"
    for name, module in list(model.named_modules()):
        if type(module).__name__ == "NewGELUActivation":  # the same function in one kernel, not eight
            model.set_submodule(name, torch.nn.GELU(approximate="tanh"))
        elif type(module).__name__ == "T5LayerNorm":
            module.forward = MethodType(_rms_forward, module)
        elif type(module).__name__ == "T5DenseActDense" and type(module.act) is torch.nn.ReLU and is_on_cpu:
            module.wo.weight.data = module.wo.weight.T.contiguous().T  # each neuron's weights side by side
            module.forward = MethodType(_sparse_forward, module)
        elif type(module).__name__ == "Conv1D":  # GPT-2's name for a linear layer
            linear = torch.nn.Linear(module.weight.shape[0], module.weight.shape[1], device="meta")
            linear.weight, linear.bias = torch.nn.Parameter(module.weight.T.contiguous(), False), module.bias
            model.set_submodule(name, linear)
    has_onednn = platform.machine() in ("x86_64", "AMD64") and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    if has_onednn and is_on_cpu:
        for module in model.modules():
            if type(module) is torch.nn.Linear:
                module.forward = MethodType(_onednn_forward, module)  # type: ignore[method-assign]
            elif type(module).__name__ == "T5DenseGatedActDense" and type(module.act) is torch.nn.GELU:
                module.forward = MethodType(_gated_forward, module)
    return model


def _onednn(inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> Any:
    return torch.ops.mkldnn._linear_pointwise(inputs.contiguous(), weight, bias, "none", [], "")


class _FrozenLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None) -> Any:
        context.weight = weight
        return _onednn(inputs, weight, bias)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> Any:
        return _where_live(gradient, lambda rows, _: _onednn(rows, context.weight.t(), None)), None, None


class _GatedFeedForward(torch.autograd.Function):
    """Flan-T5's feed-forward layer. Its slopes are worked out once, for all the backward passes."""

    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, layer: Any) -> Any:
        rows = inputs.detach().flatten(end_dim=-2)
        gate, value = layer.wi_0(rows), layer.wi_1(rows)
        context.layer, context.by_value = layer, layer.act(gate)
        context.by_gate = torch.ops.aten.gelu_backward(value, gate, approximate=layer.act.approximate)
        return layer.wo(value.mul_(context.by_value)).view(inputs.shape)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> Any:
        layer = context.layer

        def back(rows: torch.Tensor, taken: torch.Tensor) -> Any:
            hidden = _onednn(rows, layer.wo.weight.t(), None)
            at_gate, at_value = (s.index_select(0, taken).mul_(hidden) for s in (context.by_gate, context.by_value))
            return _onednn(at_gate, layer.wi_0.weight.t(), None).add_(_onednn(at_value, layer.wi_1.weight.t(), None))

        return _where_live(gradient, back), None


def _where_live(gradient: torch.Tensor, back: Callable[[torch.Tensor, torch.Tensor], Any]) -> Any:
    """Many positions have no gradient: padding, and all that follows the word in question.

    `back` gets only the others' rows, and their numbers.
    """
    rows = gradient.flatten(end_dim=-2)
    is_dead = (torch.linalg.vector_norm(rows, dim=1) == 0).numpy()
    live = len(rows) - int(is_dead.sum())
    if live > 0.93 * len(rows):
        return back(rows, torch.arange(len(rows))).view(*gradient.shape[:-1], -1)
    # oneDNN compiles a kernel for each number of rows, so dead ones make the number round. One stands for them all.
    taken = torch.from_numpy(is_dead.argsort(kind="stable")[: live + 4 - live % 4])
    places = torch.from_numpy(np.where(is_dead, live, (~is_dead).cumsum() - 1))
    return back(rows.index_select(0, taken), taken).index_select(0, places).view(*gradient.shape[:-1], -1)


class _FrozenRmsNorm(torch.autograd.Function):
    """T5's layer norm, whose backward pass autograd would make of a dozen kernels."""

    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, weight: torch.Tensor, epsilon: float) -> Any:
        context.scale = inputs.square().mean(dim=-1, keepdim=True).add_(epsilon).rsqrt_()
        context.unit, context.weight = inputs * context.scale, weight
        return context.unit * weight

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> Any:
        weighted = gradient * context.weight
        along = (weighted * context.unit).mean(dim=-1, keepdim=True)
        return weighted.addcmul_(context.unit, along, value=-1).mul_(context.scale), None, None


class _SparseFeedForward(torch.autograd.Function):
    """The original T5's feed-forward layer. About one neuron in 25 fires for a token, and only those are visited."""

    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, layer: Any) -> Any:
        hidden = layer.wi(inputs.detach()).flatten(end_dim=-2)
        firing = torch.from_numpy(np.flatnonzero(hidden.numpy() > 0))
        context.layer, context.rows, context.neurons = layer, firing // hidden.shape[1], firing % hidden.shape[1]
        starts = torch.searchsorted(context.rows, torch.arange(len(hidden) + 1))
        return _sparse_product(starts, context.neurons, hidden.take(firing), layer.wo.weight.T).view(inputs.shape)

    @staticmethod
    def backward(context: Any, gradient: torch.Tensor) -> Any:
        rows, up, down = gradient.flatten(end_dim=-2), context.layer.wi.weight, context.layer.wo.weight
        live = (torch.linalg.vector_norm(rows, dim=1) != 0)[context.rows]
        starts, neurons = torch.searchsorted(context.rows[live], torch.arange(len(rows) + 1)), context.neurons[live]
        with warnings.catch_warnings(action="ignore"):  # that sparse tensors are in beta
            firing = torch.sparse_csr_tensor(starts, neurons, rows.new_zeros(len(neurons)), (len(rows), len(up)))
        hidden = torch.sparse.sampled_addmm(firing, rows, down).values()
        return _sparse_product(starts, neurons, hidden, up).view(gradient.shape), None


def _sparse_product(starts: torch.Tensor, columns: torch.Tensor, values: torch.Tensor, dense: torch.Tensor) -> Any:
    """A matrix in compressed rows times a dense one. As a bag of embeddings it takes half the time of `@`."""
    return torch.nn.functional.embedding_bag(
        columns, dense, starts, mode="sum", per_sample_weights=values, include_last_offset=True
    )


def _sparse_forward(layer: Any, inputs: torch.Tensor) -> Any:
    return _SparseFeedForward.apply(inputs, layer)  # type: ignore[no-untyped-call]


def _gated_forward(layer: Any, inputs: torch.Tensor) -> Any:
    if not inputs.requires_grad:
        return type(layer).forward(layer, inputs)
    return _GatedFeedForward.apply(inputs, layer)  # type: ignore[no-untyped-call]


def _rms_forward(layer: Any, inputs: torch.Tensor) -> Any:
    return _FrozenRmsNorm.apply(inputs, layer.weight, layer.variance_epsilon)  # type: ignore[no-untyped-call]


def _onednn_forward(layer: torch.nn.Linear, inputs: torch.Tensor) -> Any:
    return (_FrozenLinear.apply if inputs.requires_grad else _onednn)(inputs, layer.weight, layer.bias)
