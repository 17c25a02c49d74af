"""Choosing a controlled model's default ratios and operation on validation data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from analysis.metrics import score
from converters.errors import InputError
from converters.records.pairs import Pair
from ml_backend.simplifier.controls import CONTROLS, read_controls, spell
from ml_backend.systems.encoder_decoder import Simplifier
from ml_backend.systems.guidance import Guidance

_STEP = 0.1


def tune(
    folder: Path, pairs: Sequence[Pair], min_bleu: float, device: str, report: Callable[[int], None]
) -> tuple[Guidance, dict[str, float]]:
    """Climb one setting at a time, for as long as SARI rises. BLEU under the floor counts against it."""
    simplifier = Simplifier.load(str(folder), device=device)
    if not (simplifier.guidance and simplifier.guidance.controls):
        raise InputError("was not trained with `--guidance controls`, so it has no ratios to tune", folder)
    pairs = [pair.model_copy(update={"operation": None}) for pair in pairs if not simplifier.refusal(pair)]

    @cache
    def scores(guidance: Guidance) -> dict[str, float]:
        report(scores.cache_info().currsize)
        outputs = replace(simplifier, guidance=guidance).generate(pairs)
        return score([pair.model_copy(update={"simple": o.text}) for pair, o in zip(pairs, outputs, strict=True)])

    def merit(guidance: Guidance) -> float:
        return scores(guidance)["sari"] - max(0, min_bleu - scores(guidance)["bleu"])

    def shifted(guidance: Guidance, name: str, step: float) -> Guidance:
        ratios = read_controls(guidance.controls or "")
        return guidance.model_copy(update={"controls": spell(ratios | {name: ratios[name] + step})})

    best = simplifier.guidance
    best = max(
        (best.model_copy(update={"operation": name}) for name in best.operations if name != "identical"),
        key=merit,
        default=best,
    )
    for name in CONTROLS:
        for step in (-_STEP, _STEP):
            while merit(trial := shifted(best, name, step)) > merit(best):
                best = trial
    best.write(folder)
    return best, scores(best)
