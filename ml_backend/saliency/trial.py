"""Trying a model on one pair, so that one that would fail on every pair is refused before any work."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from converters.errors import KnownsError
from converters.records.pairs import Pair
from ml_backend.options import Method
from ml_backend.saliency.example import Example
from ml_backend.saliency.forced import forced_pass
from ml_backend.saliency.table import attribute
from ml_backend.systems.local import LocalModel

_PAIR = Pair(id="trial", complex="The cat is a pet.", simple="The dog was it.")


def try_writing(simplifier: LocalModel) -> None:
    with _or_refused(simplifier, "write outputs"):
        simplifier.generate([_PAIR])


def try_saliency(simplifier: LocalModel, method: Method) -> None:
    with _or_refused(simplifier, "give saliency"):
        example = Example.of(simplifier, _PAIR)
        if not example.changed_words:
            raise ValueError("its tokenizer's pieces cannot be traced to words")
        forced = forced_pass(simplifier, [example])
        with torch.no_grad():
            ours = forced.run(forced.embeddings()).logits[0]
            if not torch.allclose(ours, _own_logits(simplifier, example)[forced.positions], atol=1e-2, rtol=1e-2):
                raise ValueError("its output layer does not read one state for each piece")
        [table] = attribute(simplifier, [example], "gradient" if method == "integrated-gradients" else method)
        if not all(row.ranked[0].score > 0 for row in table):
            raise ValueError("its output does not depend on its input")


def _own_logits(simplifier: LocalModel, example: Example) -> torch.Tensor:
    """For the example's output, by the model's plainest call."""
    model = simplifier.model
    source, target = (torch.tensor([ids], device=model.device) for ids in (example.source_ids, example.target_ids))
    with simplifier.steered([example.pair]):
        if model.config.is_encoder_decoder:
            return torch.as_tensor(model(input_ids=source, labels=target).logits[0])
        return torch.as_tensor(model(torch.cat([source, target], dim=1)).logits[0, source.shape[1] - 1 :])


@contextmanager
def _or_refused(simplifier: LocalModel, job: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # whatever the model's own code raises
        model, cause = simplifier.model, str(error).strip().partition("\n")[0] or type(error).__name__
        raise KnownsError(
            f"{model.name_or_path!r} is a {type(model).__name__}, which cannot {job} here: {cause}. "
            "Give its outputs with the corpus, and another model or none."
        ) from None
