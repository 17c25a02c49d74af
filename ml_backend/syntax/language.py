"""Finding spaCy's English model, which is not on PyPI, and fetching it on first need."""

import shutil
import subprocess
import sys
import tempfile
from functools import cache
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock

from converters.errors import KnownsError
from ml_backend.runtime.cache import cache_folder

MODEL = "en_core_web_sm"
_CONDA_PACKAGE = f"spacy-model-{MODEL}=3.8"


@cache
def english() -> Any:
    """The pipeline without its entity recogniser, which nothing here uses."""
    import spacy

    return spacy.load(locate(), exclude=["ner"])


def locate() -> str | Path:
    """An installed model, else the cached one, else spaCy's own download, else conda-forge's package."""
    kept = cache_folder("spacy") / MODEL
    with FileLock(kept.with_suffix(".lock")):
        if find_spec(MODEL):
            return MODEL
        if kept.exists():
            return kept
        if _succeeds([sys.executable, "-m", "spacy", "download", MODEL]):
            invalidate_caches()
            return MODEL
        if _fetch_from_conda_forge(kept):
            return kept
    raise KnownsError(
        f"spaCy's {MODEL} could not be fetched. Run `python -m spacy download {MODEL}`, "
        "or put micromamba, mamba or conda on PATH to get it from conda-forge."
    )


def _fetch_from_conda_forge(destination: Path) -> bool:
    for program in filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))):
        with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
            prefix = Path(scratch) / "prefix"
            channel = ["--override-channels", "-c", "conda-forge"]
            if _succeeds([program, "create", "-y", "-p", str(prefix), "--no-deps", *channel, _CONDA_PACKAGE]):
                for config in prefix.rglob(f"{MODEL}-*/config.cfg"):
                    # A copy, because conda's files may be links into its own package cache.
                    Path(shutil.copytree(config.parent, Path(scratch) / "model")).rename(destination)
                    return True
    return False


def _succeeds(command: list[str]) -> bool:
    try:
        return subprocess.run(command, capture_output=True, timeout=600, check=False).returncode == 0
    except subprocess.TimeoutExpired:
        return False
