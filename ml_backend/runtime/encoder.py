"""A small contextual encoder: a vector for each token, or for each sentence."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from converters.text.words import Word
from ml_backend.runtime.kernels import frozen, unpadded
from ml_backend.runtime.loading import load

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = (0, 3, 6)
"""Word embeddings alone, the middle, and the top."""

Vectors = NDArray[np.float32]
_BATCH = 32


class Encoder:
    def __init__(self) -> None:
        from transformers import AutoModel, AutoTokenizer

        self._tokenizer = load(AutoTokenizer, ENCODER)
        self._model = frozen(load(AutoModel, ENCODER))
        self._one_at_a_time = threading.Lock()  # a batch leaves hooks on the model while it runs

    def tokens(self, sentences: Sequence[Sequence[Word]]) -> list[Vectors]:
        """For each sentence, unit vectors by layer and token. Tokens past the encoder's window get zeros."""
        found = {}
        for index, pieces, states in self._states([[token.key for token in cut] or [""] for cut in sentences]):
            shares = np.equal.outer(np.arange(len(sentences[index])), [-1 if p is None else p for p in pieces])
            found[index] = unit(shares.astype(np.float32) @ states)
        return [found[index] for index in range(len(sentences))]

    def sentences(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text, pooled as the encoder was trained."""
        found = {index: states[-1].mean(axis=0) for index, _, states in self._states([[text] for text in texts])}
        return unit(np.stack([found[index] for index in range(len(texts))]))

    def word(self, word: str) -> Vectors:
        """A word's vector, out of context."""
        pieces = self._tokenizer(word, add_special_tokens=False)["input_ids"] or [self._tokenizer.unk_token_id]
        return np.asarray(self._model.get_input_embeddings().weight[pieces].mean(dim=0))

    def _states(self, cuts: list[list[str]]) -> Iterator[tuple[int, list[int | None], Vectors]]:
        order = sorted(range(len(cuts)), key=lambda index: sum(map(len, cuts[index])))
        for start in range(0, len(order), _BATCH):
            chosen = order[start : start + _BATCH]
            batch = self._tokenizer(
                [cuts[i] for i in chosen], is_split_into_words=True, padding=True, truncation=True, return_tensors="pt"
            )
            mask = batch["attention_mask"]
            with self._one_at_a_time, torch.inference_mode(), unpadded(self._model.encoder.modules(), mask):
                hidden = self._model(**batch, output_hidden_states=True).hidden_states
                static = self._model.get_input_embeddings()(batch["input_ids"])
                states = torch.stack([hidden[layer] if layer else static for layer in LAYERS], dim=1).numpy()
            for row, (index, length) in enumerate(zip(chosen, mask.sum(1).tolist(), strict=True)):
                yield index, batch.word_ids(row)[:length], states[row, :, :length]


@cache
def encoder() -> Encoder:
    return Encoder()


def unit(vectors: Any) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), dtype=np.float32)
