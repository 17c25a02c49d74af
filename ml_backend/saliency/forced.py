"""One teacher-forced pass over a batch, with the output head run at the changed words only."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence

from ml_backend.saliency.example import Example
from ml_backend.systems.encoder_decoder import Simplifier


class Gradients(NamedTuple):
    log_probabilities: torch.Tensor
    by_row: list[torch.Tensor]
    """Of each changed word's log-probability by the row's embeddings: by word, piece and dimension."""


class ForcedPass:
    def __init__(self, simplifier: Simplifier, examples: Sequence[Example]) -> None:
        self.simplifier, self.examples, self.model = simplifier, examples, simplifier.model
        pad = simplifier.tokenizer.pad_token_id
        self.source_ids = self._padded([example.source_ids for example in examples], pad)
        self.mask = self._padded([[1] * len(example.source_ids) for example in examples], 0)
        self.target_ids = self._padded([example.target_ids for example in examples], pad)
        self.target_mask = self._padded([[1] * len(example.target_ids) for example in examples], 0)
        places = [
            (row, number, position)
            for row, example in enumerate(examples)
            for number, positions in enumerate(example.changed_words.values())
            for position in positions
        ]
        self.rows, self.numbers, self.positions = torch.tensor(places, device=self.model.device).T
        self.most_words = max(len(example.changed_words) for example in examples)

    def embeddings(self) -> torch.Tensor:
        return self.model.get_encoder().get_input_embeddings()(self.source_ids)  # type: ignore[no-any-return]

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

    def run(self, embeddings: torch.Tensor, **options: Any) -> Any:
        # A hook and not `inputs_embeds`, because some encoders scale their embeddings only when given ids.
        encoder, head = self.model.get_encoder(), self.model.get_output_embeddings()
        with self.simplifier.steered([example.pair for example in self.examples]):
            with encoder.get_input_embeddings().register_forward_hook(lambda *_: embeddings, prepend=True):
                encoded = encoder(input_ids=self.source_ids, attention_mask=self.mask, **options)
            with head.register_forward_pre_hook(lambda _, states: states[0][None, self.rows, self.positions]):
                output = self.model(
                    encoder_outputs=encoded,
                    attention_mask=self.mask,
                    decoder_input_ids=self.model.prepare_decoder_input_ids_from_labels(self.target_ids),
                    use_cache=False,
                    **options,
                )
        output.encoder_attentions = encoded.attentions  # T5 drops those of the `encoder_outputs` that it is given
        return output

    def _padded(self, rows: list[list[int]], pad: int) -> torch.Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=pad).to(
            self.model.device
        )
