"""Loading Hugging Face models."""

import hashlib
from pathlib import Path
from typing import Any

from converters.errors import KnownsError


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
