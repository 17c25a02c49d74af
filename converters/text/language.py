"""Noticing text that is not English. Knowns would score it all the same, and the scores would mean nothing."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

_MOST_READ = 400
_LEAST_WORDS = 4
_SURE = 0.9
_LEAST_SHARE = 0.1
"""An English corpus has a few sentences that are mostly foreign names."""


def language_warning(texts: Iterable[str]) -> str | None:
    telling = [text for text in texts if len(text.split()) >= _LEAST_WORDS or not text.isascii()]
    read = telling[:: len(telling) // _MOST_READ + 1]
    guesses = (_identifier().classify(text.lower()) for text in read)
    foreign = Counter(language for language, chance in guesses if language != "en" and chance >= _SURE)
    if not foreign or foreign.total() < _LEAST_SHARE * len(read):
        return None
    share, [(commonest, _)] = foreign.total() / len(read), foreign.most_common(1)
    return (
        f"About {share:.0%} of the text is not English (its language code is mostly “{commonest}”). "
        "Knowns reads English only, so what it finds there cannot be trusted."
    )


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
