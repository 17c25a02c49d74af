"""A pair's sentences, cut into pieces that say what changed. Tasks and reports both show them."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from converters.text.words import Span, tokens


class Piece(NamedTuple):
    text: str
    changed: bool
    marks: tuple[int, ...]
    """Which of the given lists of spans cover this piece."""


def differences(complex_text: str, simple_text: str) -> tuple[list[Span], list[Span]]:
    """What is not in both sentences in the same order. It hints at no particular rule."""
    old, new = tokens(complex_text), tokens(simple_text)
    matcher = SequenceMatcher(a=[t.key for t in old], b=[t.key for t in new], autojunk=False)
    changes = [(old[a:b], new[c:d]) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]
    return (
        [(run[0].start, run[-1].end) for run, _ in changes if run],
        [(run[0].start, run[-1].end) for _, run in changes if run],
    )


def pieces(text: str, changed: Sequence[Span], marked: Sequence[Sequence[Span]] = ()) -> list[Piece]:
    cuts = sorted({0, len(text), *(edge for spans in (changed, *marked) for span in spans for edge in span)})

    def covers(spans: Sequence[Span], position: int) -> bool:
        return any(start <= position < end for start, end in spans)

    return [
        Piece(
            text[start:end], covers(changed, start), tuple(n for n, spans in enumerate(marked) if covers(spans, start))
        )
        for start, end in pairwise(cuts)
    ]
