"""Putting words into a text, or taking them out, so that what stands around them still reads well."""

import re

from converters.text.words import Span

_CLOSING = r"[,.;:!?)\]”%]|['’](?:s|re|ve|ll|d|m)\b|n['’]t\b"
_OPENS_A_SENTENCE = re.compile(r"""(?:^|(?:\w\w|[\d)"”’%\s])[.!?]["”’)]*\s)["“‘(\s]*$""")
_ARTICLE = re.compile(r"\b(an?)$", re.IGNORECASE)
_VOWEL_SOUND = re.compile(r"(?!uni[^nm]|us[aeu]|uti|ura|eu|ewe|one\b|once)[aeiou]|hour|hono|hones|heir|8|1[18]\b", re.I)
_SPELT_OUT = re.compile(r"[AEFHILMNORSX][A-Z]{1,2}\b")
_STEMS = {"ca": "can", "wo": "will", "sha": "shall"}
_STRAY = (
    (re.compile(r"\s*(?:\(\s*\)|\[\s*\]|“\s*”)"), ""),
    (re.compile(r"\s*[,;:](\s*)(?=[,;:.!?)])"), r"\1"),
    (re.compile(r"(^|[.!?]\s+|\()[,;:]\s*"), r"\1"),
)


def spliced(text: str, span: Span, words: str) -> str:
    """Only the spacing follows."""
    return _joined(_joined(text[: span[0]].rstrip(), words), text[span[1] :].lstrip())


def mended(text: str, span: Span, words: str, *, keeps_capital: bool = False) -> str:
    """Articles, capitals and punctuation follow too: *An old, red car* without *old* is *A red car*.

    `words` come as they would stand within a sentence. `keeps_capital` says that the word after the span is a name.
    """
    before, after = text[: span[0]].rstrip(), text[span[1] :].lstrip()
    opens = bool(_OPENS_A_SENTENCE.search(text[: span[0]] + " " * (span[0] == span[1]))) and not text.islower()
    if text[span[0] : span[1]].startswith(("n't", "n’t")):
        before = re.sub(r"\b(?:ca|wo|sha)$", lambda stem: _STEMS[stem[0]], before)
    if not words and (_ARTICLE.search(before) or before.lower().endswith(" the")):
        after = after.removeprefix(",").lstrip()
    if opens and words and span[0] == span[1] and not keeps_capital:
        after = after[:1].lower() + after[1:]
    words = words.lower() if text.islower() else words
    if opens:
        words, after = (_capitalised(words), after) if words else ("", _capitalised(after.lstrip(",;: ")))
    whole = _joined(_joined(_agreeing(before, words or after), words), after)
    for stray, left in _STRAY:
        whole = whole if stray.search(text) else stray.sub(left, whole)
    return whole.strip()


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _agreeing(before: str, following: str) -> str:
    following = following.lstrip("\"“‘'(")
    is_letters = following[:2].isupper() and len(following.split()[0]) <= 3
    takes_n = (_SPELT_OUT if is_letters and following[1].isalpha() else _VOWEL_SOUND).match(following)
    return (
        _ARTICLE.sub(lambda found: found[1][0] + ("n" if takes_n else ""), before)
        if following[:1].isalnum()
        else before
    )


def _joined(left: str, right: str) -> str:
    opens = left[-1:] in ("(", "[", "“", "‘", "$", "£", "€") or (left.endswith('"') and left.count('"') % 2)
    closes = re.match(_CLOSING, right) or (right.startswith('"') and left.count('"') % 2)
    return left + ("" if not left or not right or opens or closes else " ") + right
