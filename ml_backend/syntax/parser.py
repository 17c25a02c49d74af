"""Parsing through spaCy: by benepar where its model is there, and by projection otherwise."""

import contextlib
import io
import logging
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from converters.errors import InputError
from converters.text.words import Word, fold, straighten, tokens
from ml_backend.syntax.casing import has_case, recased
from ml_backend.syntax.language import english
from ml_backend.syntax.projection import project
from ml_backend.syntax.tree import Bracket, Parse

BENEPAR_MODEL = "benepar_en3"
PROJECTION = "spacy-projection"

logger = logging.getLogger(__name__)


class Parser:
    """Parses sentences, cut into the tokens of `converters.text.words`.

    `benepar` names a model's folder. A parser that `projects` uses none, even if one is installed. One that
    `restores_case` tags a text that is all in one case as if it had its capitals.
    """

    def __init__(self, benepar: Path | None = None, *, projects: bool = False, restores_case: bool = False) -> None:
        self._restores_case = restores_case
        self._language = english()
        if benepar and not (benepar / "benepar_model.bin").is_file():
            raise InputError("is no benepar model: it has no benepar_model.bin", benepar)
        folder = None if projects else benepar or installed_benepar()
        self._benepar = _load_benepar(folder) if folder else None
        self.name = f"benepar:{folder.name}" if folder else PROJECTION

    def parse(self, sentences: Sequence[str]) -> list[Parse]:
        return self.parse_tokens(sentences, [tokens(sentence) for sentence in sentences])

    def parse_tokens(self, sentences: Sequence[str], cuts: Sequence[Sequence[Word]]) -> list[Parse]:
        from spacy.tokens import Doc

        docs = [
            Doc(
                self._language.vocab,
                words=[straighten(shown[token.start : token.end]) for token in cut],
                spaces=[sentence[token.end : token.end + 1].isspace() for token in cut],
            )
            for sentence, cut in zip(sentences, cuts, strict=True)
            for shown in [recased(sentence) if self._restores_case and not has_case(sentence) else sentence]
        ]
        return [
            Parse(
                text=sentence,
                tokens=tuple(cut),
                lemmas=tuple(fold(token.lemma_) for token in doc),
                tags=tuple(token.tag_ for token in doc),
                heads=tuple(token.head.i for token in doc),
                relations=tuple(token.dep_ for token in doc),
                brackets=self._brackets(doc),
            )
            for sentence, cut, doc in zip(sentences, cuts, self._language.pipe(docs, batch_size=64), strict=True)
        ]

    def _brackets(self, doc: Any) -> tuple[Bracket, ...] | None:
        if self._benepar is None or not len(doc):
            return project(doc)
        try:
            with warnings.catch_warnings(action="ignore"):  # torch-struct warns on every call
                return tuple(_benepar_brackets(self._benepar(doc)))
        except (ValueError, RuntimeError, AssertionError, IndexError) as error:  # a sentence past its window, say
            logger.info("benepar could not parse %r: %s", doc.text, error)
            return None


def installed_benepar() -> Path | None:
    """`benepar_en3` in one of NLTK's data folders, which is where benepar downloads it."""
    from nltk.data import path as folders  # type: ignore[import-untyped]

    return next((model for folder in folders if (model := Path(folder, "models", BENEPAR_MODEL)).is_dir()), None)


def download_benepar() -> Path | None:
    import benepar

    if not installed_benepar():
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            benepar.download(BENEPAR_MODEL, quiet=True)
    return installed_benepar()


def restore_t5_special_tokens() -> None:
    """benepar 0.2.0 calls a tokenizer method that transformers 5 removed."""
    from transformers import T5Tokenizer

    if not hasattr(T5Tokenizer, "build_inputs_with_special_tokens"):
        T5Tokenizer.build_inputs_with_special_tokens = lambda self, ids: [*ids, self.eos_token_id]


def _load_benepar(folder: Path) -> Any:
    from benepar import BeneparComponent

    restore_t5_special_tokens()
    return BeneparComponent(str(folder), disable_tagger=True)


def _benepar_brackets(doc: Any) -> Iterator[Bracket]:
    for sentence in doc.sents:
        for span in sentence._.constituents:
            yield from (Bracket(span.start, span.end, label) for label in span._.labels)
