"""Train the models that `simplifier.py` scores: `python simplifier_training.py WORK [NAME...]`.

Three get the same 5,400 changed OneStopEnglish pairs, once. `best` learns from the pairs that really change, and
WikiSplit.
"""

import random
import re
import sys
import time
from pathlib import Path

from rapidfuzz.distance import Indel
from shared_data import DATA

from converters.io.corpus import read_corpus
from converters.io.files import write_json, write_json_lines
from converters.records.pairs import Pair
from converters.text.operations import letters
from ml_backend.simplifier.articles import align_article, article_files, article_split
from ml_backend.simplifier.training import Recipe, train

RECIPES = {
    "best": Recipe(guidance="controls", epochs=1, checkpoints=2, dropout=0),
    **{name: Recipe(guidance=name, epochs=1, checkpoints=2, dropout=0) for name in ("none", "tokens", "mixed")},
}


def onestop(work: Path, split: str) -> list[Pair]:
    if not (work / "onestop.test.jsonl").exists():
        levels = {grade: DATA / "training/onestop" / grade for grade in ("advanced", "intermediate", "elementary")}
        articles = {name: list(align_article(name, files)) for name, files in article_files(levels).items()}
        for part in ("train", "valid", "test"):
            rows = [pair.plain() for name, pairs in articles.items() if article_split(name) == part for pair in pairs]
            write_json_lines(work / f"onestop.{part}.jsonl", rows)
    return read_corpus(work / f"onestop.{split}.jsonl")


def detokenised(text: str) -> str:
    text = re.sub(r"'' (.*?) ''", r'"\1"', text.replace(" <::::>", "").replace("``", "''"))
    return re.sub(r" ([.,;:!?)%]|'s\b|n't\b)|([($]) ", r"\1\2", text).replace(" - ", "-").replace(" -- ", "-")


def wikisplit() -> list[Pair]:
    rows = (line.split("\t") for line in (DATA / "training/wikisplit.tsv").read_text().splitlines())
    return [
        Pair(id=f"wikisplit:{number}", complex=detokenised(old), references=(detokenised(new),), operation="split")
        for number, (old, new) in enumerate(rows)
    ]


def really_changed(pairs: list[Pair]) -> list[Pair]:
    return [pair for pair in pairs if Indel.normalized_similarity(pair.complex, pair.references[0]) < 0.95]


def without_asset(pairs: list[Pair]) -> list[Pair]:
    asset = {
        letters(pair.complex) for split in ("valid", "test") for pair in read_corpus(DATA / f"asset/asset.{split}")
    }
    return [pair for pair in pairs if letters(pair.complex) not in asset]


def main(work: str, *names: str) -> None:
    folder = Path(work)
    pairs = onestop(folder, "train")
    changed = random.Random(0).sample([pair for pair in pairs if pair.operation != "identical"], 5400)
    valid = random.Random(0).sample([p for p in onestop(folder, "valid") if p.operation != "identical"], 200)
    for name in names or RECIPES:
        if (folder / f"{name}.json").exists():
            continue
        started, cpu = time.monotonic(), time.process_time()

        def report(step: int, steps: int, name: str = name, started: float = started) -> None:
            if step % 25 == 0:
                print(f"{name}: step {step} of {steps}, {time.monotonic() - started:.0f} s", flush=True)

        data = without_asset(really_changed(pairs) + wikisplit()) if name == "best" else changed
        trained = train(data, valid, folder / name, RECIPES[name], report)
        figures = {
            "examples": trained.examples,
            "valid_sari": trained.sari,
            "cpu_minutes": (time.process_time() - cpu) / 60,
        }
        write_json(folder / f"{name}.json", figures)


if __name__ == "__main__":
    main(*sys.argv[1:])
