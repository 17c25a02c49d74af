"""SARI, BLEU and FKGL, for a corpus or for one sentence."""

from collections.abc import Sequence

from analysis.metrics.bleu import corpus_bleu, sentence_bleu
from analysis.metrics.fkgl import fkgl
from analysis.metrics.sari import sari
from converters.errors import InputError
from converters.records.pairs import Pair


def score(pairs: Sequence[Pair]) -> dict[str, float]:
    """Corpus scores under the keys `sari`, `sari_add`, `sari_keep`, `sari_delete`, `bleu` and `fkgl`.

    A pair without an output counts as an empty one.
    """
    if not any(pair.simple for pair in pairs):
        raise InputError("There are no outputs to score: add a `simple` column, or give --simple FILE.")
    if bare := [pair.id for pair in pairs if not pair.references]:
        raise InputError(f"SARI and BLEU need references, and {len(bare)} pairs have none (the first is {bare[0]!r}).")
    return sari(pairs) | {"bleu": corpus_bleu(pairs), "fkgl": fkgl(pair.simple or "" for pair in pairs)}


def sentence_scores(pair: Pair) -> dict[str, float]:
    return {"sari": sari([pair])["sari"], "bleu": sentence_bleu(pair), "fkgl": fkgl([pair.simple or ""])}
