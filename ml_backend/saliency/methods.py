"""The four saliency methods. Each gives a relevance by row, changed word and source piece."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import NamedTuple

import torch

from ml_backend.options import Method
from ml_backend.saliency.example import Example
from ml_backend.saliency.forced import ForcedPass, Gradients, forced_pass
from ml_backend.saliency.t5 import backward as t5
from ml_backend.systems.local import LocalModel

INTEGRATION_STEPS = (50, 200, 800)
CONVERGED = 0.05
"""A word whose convergence error is larger gets more steps."""
_STEPS_A_BATCH = 10


class Relevances(NamedTuple):
    values: Sequence[torch.Tensor]
    """A row's words and pieces may be followed by padding."""
    convergence_errors: torch.Tensor | None = None


def input_x_gradient(forced: ForcedPass) -> Relevances:
    embeddings = forced.embeddings()
    rows = zip(_gradients(forced, embeddings).by_row, embeddings, strict=True)
    return Relevances([(found * inputs[: found.shape[1]]).norm(dim=-1) for found, inputs in rows])


def gradient(forced: ForcedPass) -> Relevances:
    return Relevances([found.norm(dim=-1) for found in _gradients(forced, forced.embeddings()).by_row])


@torch.no_grad()
def cross_attention(forced: ForcedPass) -> Relevances:
    """Averaged over layers and heads. A decoder-only model has self-attention in its place."""
    return Relevances(list(forced.by_word(forced.attention())))


def integrated_gradients(forced: ForcedPass) -> Relevances:
    """Captum's, from a baseline in which the sentence's words are padding and the prompt stays.

    The convergence error is how far the attributions' sum is from the change in log-probability, as a share of it.
    """
    from captum.attr import IntegratedGradients

    values = torch.zeros(len(forced.examples), forced.most_words, forced.source_ids.shape[1])
    errors = torch.zeros(values.shape[:2])
    for row, example in enumerate(forced.examples):
        masked = {position for positions in example.source_words.values() for position in positions}
        pad = forced.simplifier.padding
        blank = replace(example, source_ids=[pad if at in masked else i for at, i in enumerate(example.source_ids)])
        inputs, baseline = (forced_pass(forced.simplifier, [e]).embeddings() for e in (example, blank))
        for number, word in enumerate(example.changed_words):
            log_probability = partial(_log_probability, forced.simplifier, example.only([word.span]))
            tries = []
            for steps in INTEGRATION_STEPS:
                attribution, error = IntegratedGradients(log_probability).attribute(
                    inputs, baseline, n_steps=steps, internal_batch_size=_STEPS_A_BATCH, return_convergence_delta=True
                )
                share = (error[0] / (attribution.sum() - error[0])).abs().nan_to_num(0, 0, 0).item()
                tries.append((share, attribution[0].detach().norm(dim=-1).cpu()))
                if share <= CONVERGED:
                    break
            errors[row, number], values[row, number, : len(example.source_ids)] = min(tries, key=itemgetter(0))
    return Relevances(list(values), errors)


METHODS: dict[Method, Callable[[ForcedPass], Relevances]] = {
    "input-x-gradient": input_x_gradient,
    "gradient": gradient,
    "integrated-gradients": integrated_gradients,
    "cross-attention": cross_attention,
}


def _log_probability(simplifier: LocalModel, example: Example, embeddings: torch.Tensor) -> torch.Tensor:
    """Of the example's one changed word, for each row of embeddings. Autograd finds the fast path's gradient in it."""
    forced = forced_pass(simplifier, [example] * len(embeddings))
    if not (embeddings.requires_grad and torch.is_grad_enabled()):
        return forced.log_probabilities(embeddings)[:, 0]
    values, slopes = _gradients(forced, embeddings)
    return values[:, 0] + ((embeddings - embeddings.detach()) * torch.cat(slopes)).sum(dim=(1, 2))


def _gradients(forced: ForcedPass, embeddings: torch.Tensor) -> Gradients:
    return (t5.gradients if t5.is_covered(forced.model) else _by_autograd)(forced, embeddings)


@torch.enable_grad()
def _by_autograd(forced: ForcedPass, embeddings: torch.Tensor) -> Gradients:
    """Rows do not affect one another, so one backward pass serves the nth changed word of every row.

    The output head reads each piece's state alone, so one backward pass through it serves all the words.
    """
    embeddings, read = embeddings.detach().requires_grad_(), []
    with forced.model.get_output_embeddings().register_forward_hook(lambda _, inputs, __: read.extend(inputs)):
        log_probabilities = forced.log_probabilities(embeddings)
    (at_head,) = torch.autograd.grad(log_probabilities.sum(), read)
    by_word = [
        torch.autograd.grad(read, embeddings, at_head * (forced.numbers == number)[:, None], retain_graph=True)[0]
        for number in range(forced.most_words)
    ]
    return Gradients(log_probabilities.detach(), list(torch.stack(by_word, dim=1)))
