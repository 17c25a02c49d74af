"""Loading Hugging Face models, and choosing where they run."""

import ctypes
import hashlib
import platform
from pathlib import Path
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


def return_freed_memory() -> None:
    """Tensors of ever new sizes leave holes in glibc's heap, which add up over a long corpus."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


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
