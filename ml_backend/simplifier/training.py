"""Fine-tuning a pretrained encoder-decoder into a guided simplifier, with the transformers trainer."""

import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import (
    AutoConfig,
    AutoModelForSeq2SeqLM,
    DataCollatorForSeq2Seq,
    PrinterCallback,
    Trainer,
    TrainerCallback,
    TrainingArguments,
    set_seed,
)

from analysis.metrics.sari import sari
from converters.errors import InputError, choose
from converters.io.files import read_json, write_json
from converters.records.base import Problem, digest
from converters.records.pairs import Pair
from converters.text.operations import OPERATIONS
from ml_backend.options import DEFAULT_PROMPT
from ml_backend.runtime.devices import has_bfloat16, pick_device
from ml_backend.runtime.loading import load, load_whole
from ml_backend.runtime.memory import keep_freed_memory
from ml_backend.simplifier import controls
from ml_backend.simplifier.examples import examples
from ml_backend.syntax.parser import Parser
from ml_backend.systems.encoder_decoder import Simplifier
from ml_backend.systems.guidance import PLACES, Guidance


@dataclass(frozen=True)
class Recipe:
    base: str = "google-t5/t5-small"
    guidance: str = "tokens"
    skip_identical: bool = False
    epochs: float = 3.0
    batch_size: int = 16
    learning_rate: float = 1e-3
    checkpoints: int = 5
    seed: int = 0
    device: str = "auto"
    dropout: float = 0.1


@dataclass(frozen=True)
class Trained:
    examples: int
    sari: float
    problems: list[Problem]


def train(
    pairs: Sequence[Pair], valid: Sequence[Pair], folder: Path, recipe: Recipe, report: Callable[[int, int], None]
) -> Trained:
    """Write the checkpoint with the best validation SARI to `folder`. The same call resumes an interrupted run."""
    choose("guidance", recipe.guidance, PLACES)
    kept = [pair for pair in examples(pairs) if not (recipe.skip_identical and pair.operation == "identical")]
    if not kept or not valid or not all(pair.references for pair in valid):
        raise InputError("Training needs pairs with references, both to learn from and to validate on.")
    checkpoints = folder / "checkpoints"
    resume_from = _last_checkpoint(checkpoints, digest(recipe, *kept))

    keep_freed_memory()
    set_seed(recipe.seed)
    simplifier = _untrained(recipe, _guidance(recipe.guidance, kept))
    problems = [Problem(f"pair {p.id}", reason) for p in (*kept, *valid) if (reason := _too_long(simplifier, p))]
    kept, valid = ([pair for pair in group if not _too_long(simplifier, pair)] for group in (kept, valid))
    trainer = _GuidedTrainer(simplifier, kept, valid, _arguments(recipe, checkpoints))
    trainer.remove_callback(PrinterCallback)
    trainer.add_callback(_Reporter(report))
    trainer.train(resume_from_checkpoint=resume_from)

    simplifier.model.save_pretrained(folder)
    simplifier.tokenizer.save_pretrained(folder)
    if simplifier.guidance:
        simplifier.guidance.write(folder)
    shutil.rmtree(checkpoints)
    return Trained(len(kept), trainer.state.best_metric, problems)


def _too_long(simplifier: Simplifier, pair: Pair) -> str | None:
    return simplifier.refusal(pair.model_copy(update={"simple": pair.references[0]}))


def _last_checkpoint(checkpoints: Path, run: str) -> str | None:
    """The newest checkpoint that was written to its end, of this very run."""
    record = checkpoints / "run.json"
    if record.exists() and read_json(record) != run:
        raise InputError(
            "holds an unfinished run with other data or settings; delete it, or use another folder", checkpoints
        )
    write_json(record, run)
    whole = [state.parent for state in checkpoints.glob("checkpoint-*/trainer_state.json") if state.stat().st_size]
    return str(max(whole, key=lambda path: int(path.name.split("-")[1]))) if whole else None


def _guidance(kind: str, pairs: Sequence[Pair]) -> Guidance:
    grades = Counter(pair.grade for pair in pairs if pair.grade)
    operations = Counter(pair.operation for pair in pairs)
    changes = [name for name, _ in operations.most_common() if name != "identical"]
    return Guidance(
        kind=kind,
        prompt=DEFAULT_PROMPT,
        grades=tuple(sorted(grades)),
        operations=tuple(name for name in OPERATIONS if name in operations),
        grade=grades.most_common(1)[0][0] if grades else None,
        operation=changes[0] if changes else "identical",
        controls=controls.THESIS_CONTROLS if kind == "controls" else None,
    )


def _untrained(recipe: Recipe, guidance: Guidance) -> Simplifier:
    """The base model with an embedding for each label and control.

    A control's embeddings start along one line, so that what is learnt for 0.75 also holds for 0.80.
    """
    config = load(AutoConfig, recipe.base)
    config.update({name: recipe.dropout for name in ("dropout_rate", "dropout") if hasattr(config, name)})
    options = {"dtype": torch.float32, "attn_implementation": "eager", "config": config}
    model, tokenizer = load_whole(AutoModelForSeq2SeqLM, recipe.base, **options)
    weight = model.get_input_embeddings().weight
    spread, size = weight.std().item(), weight.shape[1]
    rows = {label: torch.randn(size) for label in guidance.vocabulary}
    for name in controls.CONTROLS if guidance.controls else ():
        origin, direction = torch.randn(2, size)
        rows |= {controls.control_token(name, v): 0.5 * origin + 3 * (v - 0.9) * direction for v in controls.VALUES}
    tokenizer.add_tokens(list(rows), special_tokens=True)
    if len(tokenizer) > len(weight):
        model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    with torch.no_grad():
        for token, row in rows.items():
            model.get_input_embeddings().weight[tokenizer.convert_tokens_to_ids(token)] = 0.5 * spread * row
    model.generation_config.update(suppress_tokens=tokenizer.convert_tokens_to_ids(list(rows)) or None)
    return Simplifier(model, tokenizer, guidance.prompt, guidance)


def _arguments(recipe: Recipe, checkpoints: Path) -> Any:
    device = pick_device(recipe.device)
    every = min(1 / recipe.checkpoints, 0.999)  # a share of the run; 1 would mean every step
    return TrainingArguments(
        output_dir=str(checkpoints),
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=recipe.batch_size,
        learning_rate=recipe.learning_rate,
        warmup_steps=0.03,
        train_sampling_strategy="group_by_length",
        eval_strategy="steps",
        eval_steps=every,
        save_steps=every,
        save_total_limit=2,
        load_best_model_at_end=True,
        metric_for_best_model="sari",
        seed=recipe.seed,
        use_cpu=device.type == "cpu",
        bf16=has_bfloat16(device),
        remove_unused_columns=False,
        dataloader_pin_memory=False,
        disable_tqdm=True,
        report_to="none",
    )


class _GuidedTrainer(Trainer):
    control: Any

    def __init__(self, simplifier: Simplifier, pairs: Sequence[Pair], valid: Sequence[Pair], arguments: Any) -> None:
        self.simplifier, self.pairs, self.valid = simplifier, pairs, valid
        has_controls = simplifier.guidance and simplifier.guidance.controls
        ratios = controls.measure(pairs, Parser()) if has_controls else [None] * len(pairs)
        sources = simplifier.tokenizer([simplifier.source(p, r).text for p, r in zip(pairs, ratios, strict=True)])
        targets = simplifier.tokenizer(text_target=[pair.references[0] for pair in pairs])
        rows = [
            {"input_ids": source, "labels": target, "row": row}
            for row, (source, target) in enumerate(zip(sources["input_ids"], targets["input_ids"], strict=True))
        ]
        # oneDNN compiles a kernel for each shape, so few shapes train faster.
        collator = DataCollatorForSeq2Seq(simplifier.tokenizer, pad_to_multiple_of=8)
        super().__init__(simplifier.model, arguments, collator, train_dataset=rows, eval_dataset=valid)

    def compute_loss(self, model: Any, inputs: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        with self.simplifier.steered([self.pairs[row] for row in inputs.pop("row").tolist()]):
            return super().compute_loss(model, inputs, *args, **kwargs)

    def evaluate(self, *_args: Any, **_kwargs: Any) -> dict[str, float]:
        self.model.eval()
        outputs = self.simplifier.generate(self.valid)
        scored = [pair.model_copy(update={"simple": o.text}) for pair, o in zip(self.valid, outputs, strict=True)]
        metrics = {"eval_sari": sari(scored)["sari"]}
        self.log(metrics)
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics


class _Reporter(TrainerCallback):
    def __init__(self, report: Callable[[int, int], None]) -> None:
        self.report = report

    def on_step_end(self, _args: Any, state: Any, _control: Any, **_kwargs: Any) -> None:
        self.report(state.global_step, state.max_steps)
