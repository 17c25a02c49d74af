"""Giving text its capitals back, so that letter case has no say in what is found."""

import re
from functools import cache, lru_cache
from math import log
from typing import Any

from ml_backend.runtime.loading import load

LEXICON = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"
"""Only its tokenizer is used, whose 128,000 pieces keep their case and are numbered by frequency."""

_TIMES_COMMONER = 3.2
"""*However* is commoner than *however*, from opening sentences, but not so much commoner as *Paris* than *paris*."""
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]+")
_OPENING = re.compile(r"""(?:^|(?:[^\W_]{2}|[\s\d)"”'’%])[.!?]["”'’)]*\s)\W*$""")


def recased(text: str) -> str:
    """The same for a text in any case, and as long: *NASA left paris* and *nasa LEFT Paris* are *NASA left Paris*."""
    lowered = _same_length(text, text.lower()) or "".join(_same_length(c, c.lower()) or c for c in text)

    def restore(word: re.Match[str]) -> str:
        form = _usual_form(word[0])
        opens = _OPENING.search(lowered, max(0, word.start() - 12), word.start())
        return (opens and _same_length(form, form[0].upper() + form[1:])) or form

    return _WORD.sub(restore, lowered)


def is_name(word: str) -> bool:
    """Whether it usually has a capital within a sentence."""
    return not recased(f"and {word}")[4:].islower() and any(map(str.isalpha, word))


def has_case(text: str) -> bool:
    return not (text.islower() or text.isupper())


@lru_cache(maxsize=2**16)
def _usual_form(word: str) -> str:
    if len(word) == 1:
        return word if word == "a" else _same_length(word, word.upper()) or word
    forms = [form for form in (word, word.title(), word.upper()) if len(form) == len(word)]
    pieces = _tokenizer()(forms, add_special_tokens=False)["input_ids"]
    rarity = [sum(log(piece + 1) for piece in form) for form in pieces]
    rarity[0] -= log(_TIMES_COMMONER)
    return forms[rarity.index(min(rarity))]


def _same_length(text: str, changed: str) -> str:
    """*İ* and *ß* grow with their case, which would shift every span."""
    return changed if len(changed) == len(text) else ""


@cache
def _tokenizer() -> Any:
    from transformers import AutoTokenizer

    return load(AutoTokenizer, LEXICON)
