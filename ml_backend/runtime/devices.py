"""Choosing where a model runs."""

import torch

from converters.errors import InputError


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
