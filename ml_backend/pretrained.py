"""Loading Hugging Face models, and running them fast on a CPU."""

import ctypes
import hashlib
import platform
from pathlib import Path
from types import MethodType
from typing import Any

import torch

from converters.errors import InputError, KnownsError


def load(loader: Any, name: str, **options: Any) -> Any:
    """`loader.from_pretrained`, from the cache where the model is there, so that work goes on offline."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return loader.from_pretrained(name, local_files_only=_is_cached(name), **options)
    except (OSError, ValueError):
        try:
            return loader.from_pretrained(name, **options)
        except (OSError, ValueError) as error:
            raise KnownsError(f"The model {name!r} cannot be loaded: {str(error).splitlines()[0]}") from None


def revision(name: str) -> str | None:
    """A hub model's commit, or a digest of a folder's weights."""
    if Path(name).is_dir():
        content = hashlib.sha256()
        for path in sorted(path for path in Path(name).iterdir() if path.suffix in (".safetensors", ".bin", ".json")):
            with path.open("rb") as file:
                content.update(hashlib.file_digest(file, "sha256").digest())
        return content.hexdigest()[:16]
    config = _cached_config(name)
    return config.parent.name if config else None


def pick_device(name: str) -> torch.device:
    """`auto` is CUDA or MPS where present, and the CPU otherwise."""
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        name = next(kind for kind, is_there in present.items() if is_there)
    if not present.get(name.partition(":")[0]):
        raise InputError(
            f"There is no device {name!r} here. Choose from: auto, {', '.join(filter(present.get, present))}."
        )
    return torch.device(name)


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())


def keep_freed_memory() -> None:
    """glibc hands each large tensor back to the system, and a fifth of a training step goes to faulting it in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, most_mapped_blocks = -1, -4  # from malloc.h
        ctypes.CDLL(None).mallopt(most_mapped_blocks, 0)
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)


def frozen(model: Any) -> Any:
    """The model ready for inference, with gradients for its inputs alone.

    On x86 its linear layers go through oneDNN: PyTorch's default, MKL, runs at half the speed on AMD processors.
    """
    model.eval().requires_grad_(False)
    for name, module in list(model.named_modules()):
        if type(module).__name__ == "NewGELUActivation":  # the same function in one kernel, not eight
            model.set_submodule(name, torch.nn.GELU(approximate="tanh"))
        elif type(module).__name__ == "T5LayerNorm":
            module.forward = MethodType(_rms_forward, module)
        elif type(module).__name__ == "Conv1D":  # GPT-2's name for a linear layer
            linear = torch.nn.Linear(module.weight.shape[0], module.weight.shape[1], device="meta")
            linear.weight, linear.bias = torch.nn.Parameter(module.weight.T.contiguous(), False), module.bias
            model.set_submodule(name, linear)
    has_onednn = platform.machine() in ("x86_64", "AMD64") and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    if has_onednn and model.device.type == "cpu":
        for module in model.modules():
            if type(module) is torch.nn.Linear:
                module.forward = MethodType(_onednn_forward, module)  # type: ignore[method-assign]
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
        """Most positions have no gradient: padding, and all that follows the word in question. They are skipped."""
        rows = gradient.flatten(end_dim=-2)
        live = torch.linalg.vector_norm(rows, dim=1).nonzero()[:, 0]
        if len(live) > 0.9 * len(rows):
            return _onednn(gradient, context.weight.t(), None), None, None
        result = rows.new_zeros(len(rows), context.weight.shape[1])
        if len(live):
            # oneDNN compiles a kernel for each number of rows, so a few are repeated to make the number round.
            live = torch.cat([live, live[:1].expand(-len(live) % (8 if len(live) < 64 else 16))])
            result.index_copy_(0, live, _onednn(rows.index_select(0, live), context.weight.t(), None))
        return result.view(*gradient.shape[:-1], -1), None, None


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


def _rms_forward(layer: Any, inputs: torch.Tensor) -> Any:
    return _FrozenRmsNorm.apply(inputs, layer.weight, layer.variance_epsilon)  # type: ignore[no-untyped-call]


def _onednn_forward(layer: torch.nn.Linear, inputs: torch.Tensor) -> Any:
    return (_FrozenLinear.apply if inputs.requires_grad else _onednn)(inputs, layer.weight, layer.bias)


def _cached_config(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name, "config.json")
    except ValueError:  # not a hub name
        return None
    return Path(found) if isinstance(found, str) else None


def _is_cached(name: str) -> bool:
    config = _cached_config(name)
    files = [path.name for path in config.parent.iterdir()] if config else []
    return any("token" in file for file in files) and any(file.endswith((".safetensors", ".bin")) for file in files)
