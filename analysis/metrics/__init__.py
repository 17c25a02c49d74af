"""SARI, BLEU and FKGL, for a corpus or for one sentence."""

from collections.abc import Mapping, Sequence

from analysis.metrics.bleu import corpus_bleu, sentence_bleu
from analysis.metrics.fkgl import fkgl
from analysis.metrics.sari import sari
from converters.errors import InputError
from converters.records.base import VERSION
from converters.records.pairs import Pair

_SIGNATURE = "sari:easse-corpus|pooled:yes|delete:f1|bleu:sacrebleu|case:lc|tok:13a|nrefs:{}|knowns:" + VERSION
_NEED_REFERENCES = ("sari", "sari_add", "sari_keep", "sari_delete", "bleu")


def score(pairs: Sequence[Pair]) -> dict[str, float]:
    """Corpus scores under the keys `sari`, `sari_add`, `sari_keep`, `sari_delete`, `bleu` and `fkgl`.

    A pair without an output counts as an empty one.
    """
    grade = _grade(pairs)
    if bare := [pair.id for pair in pairs if not pair.references]:
        raise InputError(f"SARI and BLEU need references, and {len(bare)} pairs have none (the first is {bare[0]!r}).")
    return sari(pairs) | {"bleu": corpus_bleu(pairs), "fkgl": grade}


def available_scores(pairs: Sequence[Pair]) -> Mapping[str, float | None]:
    """As `score`, but a corpus with no references at all gets its FKGL, and None for the rest."""
    if any(pair.references for pair in pairs):
        return score(pairs)
    return dict.fromkeys(_NEED_REFERENCES) | {"fkgl": _grade(pairs)}


def signature(pairs: Sequence[Pair]) -> str:
    """Which SARI and which BLEU these are, to quote beside them: their variants differ by points."""
    counts = {len(pair.references) for pair in pairs}
    return _SIGNATURE.format(counts.pop() if len(counts) == 1 else "var")


def sentence_scores(pair: Pair) -> dict[str, float]:
    return {"sari": sari([pair])["sari"], "bleu": sentence_bleu(pair), "fkgl": fkgl([pair.simple or ""])}


def _grade(pairs: Sequence[Pair]) -> float:
    if not any(pair.simple for pair in pairs):
        raise InputError("There are no outputs to score: add a `simple` column, or give --simple FILE.")
    return fkgl(pair.simple or "" for pair in pairs)
