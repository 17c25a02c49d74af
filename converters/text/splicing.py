"""Putting words into a text, or taking them out, so that what stands around them still reads well."""

import re

from converters.text.words import Span


def spliced(text: str, span: Span, words: str) -> str:
    before, after = text[: span[0]].rstrip(), text[span[1] :].lstrip()
    return _joined(_joined(before, words), after)


def _joined(left: str, right: str) -> str:
    is_tight = not left or not right or left[-1] in "([“" or re.match(r"[,.;:!?)\]”%]|['’]s\b|n['’]t\b", right)
    return left + ("" if is_tight else " ") + right
