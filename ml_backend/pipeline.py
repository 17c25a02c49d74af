"""Explaining a corpus, as a job for the workers. Importing this loads no model library."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from converters.records.base import VERSION, digest
from converters.records.pairs import Pair, Split
from ml_backend.options import Options
from ml_backend.ppdb.index import fingerprint
from ml_backend.runtime.loading import stamp, weights_gigabytes
from ml_backend.runtime.resources import Needs

if TYPE_CHECKING:
    from ml_backend.explainer import Explainer

_RANKER = files("ml_backend.candidates") / "ranker.npz"
_GIGABYTES_WITHOUT_A_MODEL = 1.5


@dataclass(frozen=True)
class Job:
    """With a `split`, each pair gives its sides; without, its explanation. Either way, a list of JSON rows."""

    options: Options
    split: Split | None = None
    reference: int = 1

    def __call__(self, pairs: Sequence[Pair]) -> list[list[dict[str, Any]]]:
        explainer = _explainer(self.options, _made_from(self.options))
        if self.split is None:
            return [[explanation.plain()] for explanation in explainer.explain(pairs)]
        return [[side.plain() for side in sides] for sides in explainer.sides(pairs, self.split, self.reference)]

    def signature(self) -> str:
        return digest(_made_from(self.options), self.split, self.reference)

    def needs(self) -> Needs:
        if not self.options.model:
            return Needs(_GIGABYTES_WITHOUT_A_MODEL)
        return Needs(_GIGABYTES_WITHOUT_A_MODEL + 1.5 * weights_gigabytes(self.options.model), self.options.device)


def _made_from(options: Options) -> str:
    """Changes with the settings, the rule files, and any model that has a say: the user's, the parser, the ranker."""
    from ml_backend.runtime.encoder import ENCODER
    from ml_backend.syntax.language import english
    from ml_backend.syntax.parser import installed_benepar

    benepar = options.benepar or installed_benepar()
    ranks = options.design.candidates == "edits"
    return digest(
        VERSION,
        options.model_dump(exclude={"device"}),
        *map(fingerprint, options.ppdb),
        options.model and stamp(options.model),
        english().meta["version"],
        benepar and benepar.is_dir() and stamp(benepar),
        ranks and (stamp(ENCODER), digest(_RANKER.read_bytes())),
    )


@lru_cache(maxsize=1)
def _explainer(options: Options, _signature: str) -> "Explainer":
    from ml_backend.explainer import Explainer

    return Explainer(options)
