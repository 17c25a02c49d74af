"""Score the models that `simplifier_training.py` left in WORK: `python simplifier.py WORK [guidance] [best]`."""

import json
import random
import sys
from dataclasses import asdict
from pathlib import Path

from shared_data import DATA
from simplifier_training import onestop

from analysis.metrics import score
from converters.io.corpus import read_corpus
from converters.records.pairs import Pair
from converters.text.operations import operation
from ml_backend.simplifier.classifiers import KINDS, train_and_score
from ml_backend.simplifier.running import Request, simplify
from ml_backend.simplifier.tuning import tune


def quiet(*_):
    pass


def outputs(model: Path, pairs: list[Pair], **request) -> list[Pair]:
    return [Pair.model_validate(row) for row in simplify(str(model), pairs, Request(**request), quiet)]


def rounded(pairs: list[Pair]) -> dict:
    return {name: round(value, 2) for name, value in score(pairs).items()}


def copied(pairs: list[Pair]) -> list[Pair]:
    return [pair.model_copy(update={"simple": pair.complex}) for pair in pairs]


def guidance(work: Path) -> None:
    """On held-out articles: the changed pairs in one stage, as the models were trained, and all pairs in two."""
    for found in train_and_score(onestop(work, "train"), onestop(work, "test"), list(KINDS), 0, work / "mixed"):
        print(json.dumps(asdict(found)), flush=True)
    for task in ("binary", "three-way"):
        (work / "tokens" / f"{task}.npz").write_bytes((work / "mixed" / f"{task}.npz").read_bytes())
    everything = random.Random(0).sample(onestop(work, "test"), 600)
    changed = [pair for pair in everything if pair.operation != "identical"]
    print("copying", len(changed), rounded(copied(changed))["sari"], "all pairs", rounded(copied(everything))["sari"])
    for name in ("none", "tokens", "mixed"):
        given = outputs(work / name, everything)
        figures = {"changed, given": [pair for pair in given if pair.operation != "identical"], "all, one stage": given}
        if name != "none":
            predicted = outputs(work / name, everything, operation="predicted")
            figures["changed, predicted"] = [pair for pair in predicted if pair.operation != "identical"]
            figures["all, one stage"] = predicted
            figures["all, two stages"] = outputs(work / name, everything, operation="predicted", stages=2)
        print(name, {key: rounded(pairs)["sari"] for key, pairs in figures.items()}, flush=True)


def best(work: Path) -> None:
    tuned, _ = tune(work / "best", read_corpus(DATA / "asset/asset.valid")[-200:], 75, "cpu", quiet)
    test = read_corpus(DATA / "asset/asset.test")
    print("tuned to", tuned.operation, tuned.controls, "; copying", rounded(copied(test)), flush=True)
    for asked in ("elaboration", "split"):
        made = outputs(work / "best", test, operation=asked)
        print(asked, rounded(made), "splits:", sum(operation(p.complex, p.simple) == "split" for p in made), flush=True)


if __name__ == "__main__":
    for part in sys.argv[2:] or ("guidance", "best"):
        {"guidance": guidance, "best": best}[part](Path(sys.argv[1]))
