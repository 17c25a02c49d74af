"""A pair's sentences, cut into pieces that say what changed. Tasks and reports both show them."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from converters.text.words import Span, Word, tokens


class Piece(NamedTuple):
    text: str
    changed: bool
    marks: tuple[int, ...]
    """Which of the given lists of spans cover this piece."""
    start: int = 0


def changed_runs(complex_text: str, simple_text: str) -> list[tuple[list[Word], list[Word]]]:
    """Each stretch of tokens that is not in both sentences in the same order, with what stands in its place."""
    old, new = tokens(complex_text), tokens(simple_text)
    matcher = SequenceMatcher(a=[t.key for t in old], b=[t.key for t in new], autojunk=False)
    return [(old[a:b], new[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]


def differences(complex_text: str, simple_text: str) -> tuple[list[Span], list[Span]]:
    """Where the changed runs lie in each sentence. It hints at no particular rule."""
    runs = changed_runs(complex_text, simple_text)
    return [span for run, _ in runs for span in extent(run)], [span for _, run in runs for span in extent(run)]


def extent(run: Sequence[Word]) -> tuple[Span, ...]:
    """From the first word to the last, or nothing."""
    return ((run[0].start, run[-1].end),) if run else ()


def pieces(text: str, changed: Sequence[Span], marked: Sequence[Sequence[Span]] = ()) -> list[Piece]:
    cuts = sorted({0, len(text), *(edge for spans in (changed, *marked) for span in spans for edge in span)})

    def covers(spans: Sequence[Span], position: int) -> bool:
        return any(start <= position < end for start, end in spans)

    return [
        Piece(
            text[start:end],
            covers(changed, start),
            tuple(n for n, spans in enumerate(marked) if covers(spans, start)),
            start,
        )
        for start, end in pairwise(cuts)
    ]
