"""Explaining a corpus, as a job for the workers. Importing this loads no model library."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from converters.records.base import VERSION, digest
from converters.records.pairs import Pair, Split
from ml_backend.options import Options
from ml_backend.ppdb.index import fingerprint

if TYPE_CHECKING:
    from ml_backend.explainer import Explainer


@dataclass(frozen=True)
class Job:
    """With a `split`, each pair gives its sides; without, its explanation. Either way, a list of JSON rows."""

    options: Options
    split: Split | None = None
    reference: int = 1

    def __call__(self, pairs: Sequence[Pair]) -> list[list[dict[str, Any]]]:
        explainer = _explainer(self.options, self._made_from())
        if self.split is None:
            return [[explanation.plain()] for explanation in explainer.explain(pairs)]
        return [[side.plain() for side in sides] for sides in explainer.sides(pairs, self.split, self.reference)]

    def signature(self) -> str:
        return digest(self._made_from(), self.split, self.reference)

    def _made_from(self) -> str:
        model = Path(self.options.model or "")
        files = [
            *self.options.ppdb,
            *(sorted(filter(Path.is_file, model.iterdir())) if model.name and model.is_dir() else ()),
        ]
        return digest(VERSION, self.options.model_dump(exclude={"device"}), *map(fingerprint, files))


@lru_cache(maxsize=1)
def _explainer(options: Options, _signature: str) -> "Explainer":
    from ml_backend.explainer import Explainer

    return Explainer(options)
