"""One teacher-forced pass over a batch, with the output head run at the changed words only."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import deepcopy
from inspect import signature
from typing import Any, NamedTuple

import torch
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence

from ml_backend.saliency.example import Example
from ml_backend.systems.decoder_only import DecoderOnly
from ml_backend.systems.encoder_decoder import Simplifier
from ml_backend.systems.local import LocalModel


class Gradients(NamedTuple):
    log_probabilities: torch.Tensor
    by_row: list[torch.Tensor]
    """Of each changed word's log-probability by the row's embeddings: by word, piece and dimension."""


class ForcedPass(ABC):
    def __init__(self, simplifier: LocalModel, examples: Sequence[Example]) -> None:
        self.simplifier, self.examples, self.model = simplifier, examples, simplifier.model
        padding = simplifier.padding
        self.source_ids = self._padded([example.source_ids for example in examples], padding)
        self.mask = self._padded([[1] * len(example.source_ids) for example in examples], 0)
        self.target_ids = self._padded([example.target_ids for example in examples], padding)
        self.target_mask = self._padded([[1] * len(example.target_ids) for example in examples], 0)
        places = [
            (row, number, position)
            for row, example in enumerate(examples)
            for number, positions in enumerate(example.changed_words.values())
            for position in positions
        ]
        self.rows, self.numbers, self.positions = torch.tensor(places, device=self.model.device).T
        self.most_words = max(len(example.changed_words) for example in examples)

    @property
    @abstractmethod
    def embedding(self) -> Any:
        """The layer through which the source comes in."""

    @abstractmethod
    def run(self, embeddings: torch.Tensor, **options: Any) -> Any:
        """The model's output for these source embeddings. Its logits are one row, of the changed pieces."""

    @abstractmethod
    def attention(self) -> torch.Tensor:
        """From each changed piece to each source piece, averaged over layers and heads."""

    def embeddings(self) -> torch.Tensor:
        return self.embedding(self.source_ids)  # type: ignore[no-any-return]

    def log_probabilities(self, embeddings: torch.Tensor) -> torch.Tensor:
        """Each changed word's log-probability, by row and word; zero where a row has fewer words."""
        return self.scored(self.run(embeddings))

    def scored(self, output: Any) -> torch.Tensor:
        pieces = output.logits[0].log_softmax(dim=-1).gather(1, self.target_ids[self.rows, self.positions, None])[:, 0]
        return self.by_word(pieces)

    def by_word(self, pieces: torch.Tensor) -> torch.Tensor:
        """Values for the changed pieces, summed into their rows and words."""
        totals = pieces.new_zeros(len(self.examples), self.most_words, *pieces.shape[1:])
        return totals.index_put((self.rows, self.numbers), pieces, accumulate=True)

    def _padded(self, rows: list[list[int]], padding: int) -> torch.Tensor:
        tensors = [torch.tensor(row, device=self.model.device) for row in rows]
        return pad_sequence(tensors, batch_first=True, padding_value=padding)


class EncoderDecoderPass(ForcedPass):
    simplifier: Simplifier

    @property
    def embedding(self) -> Any:
        return self.model.get_encoder().get_input_embeddings()

    def run(self, embeddings: torch.Tensor, **options: Any) -> Any:
        def swap(*_: Any) -> torch.Tensor:
            hook.remove()  # LED goes on to embed padding of its own
            return embeddings

        # A hook and not `inputs_embeds`, because some encoders scale their embeddings only when given ids.
        encoder, head = self.model.get_encoder(), self.model.get_output_embeddings()
        with self.simplifier.steered([example.pair for example in self.examples]):
            with self.embedding.register_forward_hook(swap, prepend=True) as hook:
                encoded = encoder(input_ids=self.source_ids, attention_mask=self.mask, **options)
            with head.register_forward_pre_hook(lambda _, states: states[0][None, self.rows, self.positions]):
                output = self.model(
                    encoder_outputs=encoded,
                    attention_mask=self.mask,
                    decoder_input_ids=self._decoder_ids(),
                    use_cache=False,
                    **options,
                )
        output.encoder_attentions = encoded.attentions  # T5 drops those of the `encoder_outputs` that it is given
        return output

    def attention(self) -> torch.Tensor:
        layers = self.run(self.embeddings(), output_attentions=True).cross_attentions
        return _mean(layers)[self.rows, self.positions]

    def _decoder_ids(self) -> torch.Tensor:
        if hasattr(self.model, "prepare_decoder_input_ids_from_labels"):  # mBART starts with the last piece
            return self.model.prepare_decoder_input_ids_from_labels(self.target_ids)  # type: ignore[no-any-return]
        return pad(self.target_ids[:, :-1], (1, 0), value=self.model.config.decoder_start_token_id)


class DecoderOnlyPass(ForcedPass):
    """A row is its source and then its output, so no mask is needed: nothing looks ahead to the padding.

    The template and instruction before the sentence are read once for all rows, and have no gradient.
    """

    simplifier: DecoderOnly

    def __init__(self, simplifier: LocalModel, examples: Sequence[Example]) -> None:
        super().__init__(simplifier, examples)
        lead = min((example.lead for example in examples), key=len)
        shared = next((at for at, piece in enumerate(lead) if (self.source_ids[:, at] != piece).any()), len(lead))
        self._cache = self.simplifier.having_read(tuple(lead[:shared]))
        self._start = shared if self._cache else 0
        self._ids = self._padded(
            [(e.source_ids + e.target_ids[:-1])[self._start :] for e in examples], simplifier.padding
        )
        self._writing = self.mask.sum(dim=1)[self.rows] + self.positions - 1 - self._start
        """For each changed piece, the position that writes it."""

    @property
    def embedding(self) -> Any:
        return self.model.get_input_embeddings()

    def run(self, embeddings: torch.Tensor, **options: Any) -> Any:
        def swap(_layer: Any, _ids: Any, embedded: torch.Tensor) -> torch.Tensor:
            extra = self._ids.shape[1] + self._start - embeddings.shape[1]
            is_source = pad(self.mask, (0, extra))[:, self._start :, None].bool()
            return torch.where(is_source, pad(embeddings, (0, 0, 0, extra))[:, self._start :], embedded)

        if cache := deepcopy(self._cache):
            cache.batch_repeat_interleave(len(self.examples))
            is_renamed = "cache" in signature(self.model.forward).parameters  # within transformers 5
            options["cache" if is_renamed else "past_key_values"] = cache
        head = self.model.get_output_embeddings()
        with (
            self.embedding.register_forward_hook(swap),
            head.register_forward_pre_hook(lambda _, states: states[0][None, self.rows, self._writing]),
        ):
            return self.model(input_ids=self._ids, use_cache=cache is not None, **options)

    def attention(self) -> torch.Tensor:
        return _mean(self.run(self.embeddings(), output_attentions=True).attentions)[self.rows, self._writing]


def forced_pass(simplifier: LocalModel, examples: Sequence[Example]) -> ForcedPass:
    return (EncoderDecoderPass if isinstance(simplifier, Simplifier) else DecoderOnlyPass)(simplifier, examples)


def _mean(layers: Sequence[torch.Tensor]) -> torch.Tensor:
    return torch.stack([layer.mean(dim=1) for layer in layers]).mean(dim=0)
