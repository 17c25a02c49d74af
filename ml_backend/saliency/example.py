"""A pair as the model's pieces, with the word that each piece belongs to."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Self

from converters.records.pairs import Pair
from converters.text.words import Span, Word, lacking, words
from ml_backend.systems.local import LocalModel


@dataclass(frozen=True)
class Example:
    """Prompt, control and special tokens and punctuation belong to no word, so they never rank."""

    pair: Pair
    source_ids: list[int]
    target_ids: list[int]
    """Up to the last changed word: what follows it cannot affect it."""
    source_words: dict[Word, list[int]]
    changed_words: dict[Word, list[int]]

    @classmethod
    def of(cls, simplifier: LocalModel, pair: Pair) -> Self:
        (read, written), output = simplifier.pieces(pair), pair.simple or ""
        source_words = _pieces(words(pair.complex), read.spans, pair.complex)
        changed = _pieces(lacking(output, pair.complex), written.spans, output) if source_words else {}
        return cls(pair, read.ids, written.ids, source_words, changed).only([word.span for word in changed])

    @property
    def lead(self) -> list[int]:
        """The pieces before the sentence's first word."""
        return self.source_ids[: min((pieces[0] for pieces in self.source_words.values()), default=0)]

    def only(self, spans: Container[Span]) -> Self:
        """With just the changed words at these spans."""
        changed = {word: pieces for word, pieces in self.changed_words.items() if word.span in spans}
        needed = max((pieces[-1] + 1 for pieces in changed.values()), default=0)
        return replace(self, target_ids=self.target_ids[:needed], changed_words=changed)


def _pieces(found: Sequence[Word], offsets: Sequence[Span], text: str) -> dict[Word, list[int]]:
    """The positions of each word's pieces. A bare space belongs to the word that it starts."""
    pieces: dict[Word, list[int]] = {word: [] for word in found}
    owner = {index: word for word in found for index in range(word.start, word.end)}
    for position, (start, end) in enumerate(offsets):
        is_space = 0 < end <= len(text) and not text[max(start, 0) : end].strip()
        covered = [end] if is_space else range(start, end)
        if word := next((owner[index] for index in covered if index in owner), None):
            pieces[word].append(position)
    return {word: positions for word, positions in pieces.items() if positions}
