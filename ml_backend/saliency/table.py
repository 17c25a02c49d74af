"""Saliency tables: for each changed word, the complex words that mattered most."""

from collections.abc import Iterator, Sequence

from converters.records.pairs import Pair, Relevance, Saliency
from ml_backend.options import Method
from ml_backend.saliency.example import Example
from ml_backend.saliency.forced import forced_pass
from ml_backend.saliency.methods import METHODS, Relevances
from ml_backend.saliency.t5 import backward as t5
from ml_backend.systems.local import LocalModel

RANKED_WORDS = 6
_ACTIVATIONS_A_BATCH = 4_000_000
"""Pieces × width × layers. It bounds what a forward pass keeps for the way back, to about half a gigabyte."""
_PIECES_A_BATCH = 700
"""On a CPU, more take memory and save no time."""
_COST_OF_A_PASS = 200
"""What starting a pass costs, in pieces."""


def saliency(
    simplifier: LocalModel,
    pairs: Sequence[Pair],
    method: Method = "input-x-gradient",
    ranked: int | None = RANKED_WORDS,
) -> list[tuple[Saliency, ...]]:
    """A table for each pair. Scores sum to 1 over all of the sentence's words, of which the best are listed."""
    return attribute(simplifier, [Example.of(simplifier, pair) for pair in pairs], method, ranked)


def attribute(
    simplifier: LocalModel, examples: Sequence[Example], method: Method, ranked: int | None = RANKED_WORDS
) -> list[tuple[Saliency, ...]]:
    tables: list[tuple[Saliency, ...]] = [()] * len(examples)
    width = simplifier.model.get_input_embeddings().weight.shape[1]
    most_pieces = min(_PIECES_A_BATCH, _ACTIVATIONS_A_BATCH // (width * simplifier.layers))
    for rows in _batches(simplifier, examples, most_pieces):
        relevances = METHODS[method](forced_pass(simplifier, [examples[row] for row in rows]))
        for place, row in enumerate(rows):
            tables[row] = tuple(_table(examples[row], relevances, place, ranked))
    return tables


def _table(example: Example, relevances: Relevances, row: int, ranked: int | None) -> Iterator[Saliency]:
    errors = relevances.convergence_errors
    for number, (changed, pieces) in enumerate(
        zip(example.changed_words, relevances.values[row].tolist(), strict=False)
    ):
        scores = {word: sum(pieces[at] for at in positions) for word, positions in example.source_words.items()}
        total = sum(scores.values()) or 1.0
        best = sorted(scores, key=lambda word: -scores[word])[:ranked]
        yield Saliency(
            word=changed.text,
            span=changed.span,
            ranked=tuple(Relevance(word=w.text, span=w.span, score=round(scores[w] / total, 5)) for w in best),
            convergence_error=None if errors is None else round(errors[row, number].item(), 4),
        )


def _batches(simplifier: LocalModel, examples: Sequence[Example], most_pieces: int) -> list[list[int]]:
    """The cheapest way to cut the examples into batches, once they are in order of their changed words.

    A batch costs its padded size once forwards, and once backwards for each word of its busiest row. Where the
    words are swept together, their number makes no difference.
    """
    swept, reads_lead_once = t5.is_covered(simplifier.model), not simplifier.model.config.is_encoder_decoder
    sizes = [
        (
            min(len(e.changed_words), 1) if swept else len(e.changed_words),
            len(e.target_ids),
            len(e.source_ids) - reads_lead_once * len(e.lead),
        )
        for e in examples
    ]
    order = sorted((row for row, size in enumerate(sizes) if size[0]), key=sizes.__getitem__)
    best: list[tuple[int, list[list[int]]]] = [(0, [])]
    for end in range(1, len(order) + 1):
        options: list[tuple[int, int]] = []
        for start in reversed(range(end)):
            words, target, source = map(max, zip(*(sizes[row] for row in order[start:end]), strict=True))
            pieces = (end - start) * (source + target)
            if options and pieces > most_pieces:
                break
            options.append((best[start][0] + (1 + words) * (pieces + _COST_OF_A_PASS), start))
        cost, start = min(options)
        best.append((cost, [*best[start][1], order[start:end]]))
    return best[-1][1]
