"""A corpus as examples to learn from."""

from collections.abc import Sequence

from converters.errors import InputError
from converters.records.base import digest
from converters.records.pairs import Pair
from converters.text.operations import operation

_MOST_HELD_OUT = 200


def examples(pairs: Sequence[Pair]) -> list[Pair]:
    """One pair for each reference, with its operation. A corpus without references is read by its `simple` column."""
    return [
        pair.model_copy(update={"references": (text,), "operation": pair.operation or operation(pair.complex, text)})
        for pair in pairs
        for text in pair.references or filter(None, [pair.simple])
        if pair.complex
    ]


def held_out(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Pairs to learn from and to validate on: a tenth of the sentences, each with all its pairs."""
    sentences = sorted({pair.complex for pair in pairs}, key=digest)
    if len(sentences) < 2:
        raise InputError("That is too few sentences to hold some out. Give more, or name some with --valid.")
    held = set(sentences[: max(1, min(len(sentences) // 10, _MOST_HELD_OUT))])
    return [pair for pair in pairs if pair.complex not in held], examples([p for p in pairs if p.complex in held])
