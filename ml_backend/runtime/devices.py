"""Choosing where a model runs."""

import torch

from converters.errors import InputError


def pick_device(name: str) -> torch.device:
    """`auto` is CUDA or MPS where present, and the CPU otherwise. Plain `cuda` is this worker's own GPU."""
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)]
    present = [*(["cuda", *gpus] if gpus else []), *(["mps"] if torch.backends.mps.is_available() else []), "cpu"]
    name = present[0] if name == "auto" else name.replace("mps:0", "mps").replace("cpu:0", "cpu")
    if name not in present:
        raise InputError(f"There is no device {name!r} here. Choose from: auto, {', '.join(present)}.")
    # With its number, since each new thread starts with the first GPU as its current one.
    return torch.device("cuda", torch.cuda.current_device()) if name == "cuda" else torch.device(name)


def accelerators(name: str) -> int:
    """How many of them a device's name stands for."""
    kind = pick_device(name).type
    return torch.cuda.device_count() if kind == "cuda" and ":" not in name else int(kind != "cpu")


def claim_device(name: str, worker: int) -> None:
    """Make one of the GPUs this worker's own. They are dealt out in turn."""
    if (count := accelerators(name)) > 1:
        torch.cuda.set_device(worker % count)


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported())
    return device.type == "cpu" and bool(torch.cpu._is_avx512_bf16_supported())
