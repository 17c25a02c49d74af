"""Fitting the candidate ranker to edits that people marked. `candidates.py` cross-validates and saves it."""

from dataclasses import dataclass

import numpy as np
import torch
from edit_matching import likeness

from ml_backend.candidates.alignment import Alignment
from ml_backend.candidates.edits import possible_edits
from ml_backend.candidates.features import features
from ml_backend.candidates.ranking import Rivalry, network

HIDDEN, EPOCHS, BATCH, DROPOUT, DECAY = 96, 8, 512, 0.3, 0.15


@dataclass
class Example:
    rows: np.ndarray
    rivalry: Rivalry
    targets: np.ndarray


def example(pair: dict, alignment: Alignment) -> Example | None:
    """An edit is exact if it is the closest to a marked one, and about right if the scorer would match them."""
    edits = possible_edits(alignment)
    if not edits:
        return None
    old, new = alignment.old.parse, alignment.new.parse
    spans = [
        {
            "kind": edit.kind,
            "complex_spans": [old.span(edit.old)] if edit.old.tokens else [],
            "simple_spans": [new.span(edit.new)] if edit.new.tokens else [],
        }
        for edit in edits
    ]
    targets = np.zeros((len(edits), 2), dtype=np.float32)
    for marked in pair["edits"]:
        alike = np.array([likeness(pair, marked, edit) for edit in spans])
        targets[alike >= 0.5, 1] = 1
        targets[alike.argmax(), 0] = alike.max() >= 0.5
    return Example(features(alignment, edits), Rivalry.of(alignment, edits), targets)


def fit(examples: list[Example]) -> dict[str, np.ndarray]:
    targets = np.vstack([e.targets for e in examples])
    first = _fit("first", np.vstack([e.rows for e in examples]), targets)
    rows = [np.hstack([e.rows, e.rivalry.context(network(e.rows, first, "first"))]) for e in examples]
    return first | _fit("second", np.vstack(rows), targets)


def _fit(name: str, rows: np.ndarray, targets: np.ndarray) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    inputs, wanted = torch.from_numpy(rows), torch.from_numpy(targets)
    mean, spread = inputs.mean(0), inputs.std(0) + 0.1
    inputs = (inputs - mean) / spread
    hidden, output = torch.nn.Linear(rows.shape[1], HIDDEN), torch.nn.Linear(HIDDEN, 2)
    model = torch.nn.Sequential(hidden, torch.nn.ReLU(), torch.nn.Dropout(DROPOUT), output)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=EPOCHS * (len(rows) // BATCH + 1))
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(rows)).split(BATCH):
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(model(inputs[batch]), wanted[batch]).backward()
            optimiser.step()
            schedule.step()
    with torch.no_grad():
        weight = hidden.weight / spread  # the scaling of the inputs, folded in
        parts = {
            "hidden": weight.T,
            "hidden_bias": hidden.bias - weight @ mean,
            "output": output.weight.T,
            "output_bias": output.bias,
        }
        return {f"{name}_{part}": values.detach().numpy().copy() for part, values in parts.items()}
