"""The candidates against `gold/edits.jsonl`, cross-validated by sentence.

`--fit` then saves the ranker, fitted on all.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from ranker_fitting import example, fit, score_edits
from shared_data import DATA, KNOWNS, RULE_FILES

from ml_backend.candidates import ranking, thesis
from ml_backend.candidates.alignment import Alignment, Sentence
from ml_backend.candidates.standard import propose
from ml_backend.ppdb.index import Index
from ml_backend.runtime.encoder import encoder
from ml_backend.syntax.parser import Parser

FOLDS = 5
GOLD = DATA / "gold/edits.jsonl"


def scored(gold: list[dict], proposals: list[list]) -> dict:
    rows = [
        {"id": pair["id"], "candidates": [c.plain() for c in found]}
        for pair, found in zip(gold, proposals, strict=True)
    ]
    return score_edits.score(gold, rows) | {"most_in_a_pair": max(map(len, proposals))}


def recurring(gold: list[dict], proposals: list[list], field: str) -> float:
    """The share of suggested candidates whose rule, or pattern, is also suggested for another complex sentence."""
    uses = [
        (getattr(c, field), p["complex"])
        for p, found in zip(gold, proposals, strict=True)
        for c in found
        if c.suggested
    ]
    sentences = defaultdict(set)
    for name, sentence in uses:
        sentences[name].add(sentence)
    return round(sum(len(sentences[name]) > 1 for name, _ in uses) / len(uses), 3)


def pairs_a_second(count: int, workers: int) -> float:
    """The whole command, with its start-up."""
    with tempfile.TemporaryDirectory() as folder:
        command = [KNOWNS, "explain", GOLD, "-o", Path(folder, "out.jsonl"), "--workers", str(workers)]
        started = time.perf_counter()
        subprocess.run([*command, *(f"--ppdb={path}" for path in RULE_FILES)], check=True, capture_output=True)
        return round(count / (time.perf_counter() - started), 1)


def quality(gold: list[dict], save: bool) -> dict:
    parses = Parser().parse(sorted({pair[side] for pair in gold for side in ("complex", "simple")}))
    read = {sentence.parse.text: sentence for sentence in Sentence.of(parses, encoder())}
    pairs = [(read[pair["complex"]], read[pair["simple"]]) for pair in gold]
    examples = [example(pair, Alignment(*both)) for pair, both in zip(gold, pairs, strict=True)]
    sentences = sorted({pair["complex"] for pair in gold})
    folds = [sentences.index(pair["complex"]) % FOLDS for pair in gold]
    rankers = [fit([e for e, fold in zip(examples, folds, strict=True) if e and fold != held]) for held in range(FOLDS)]
    if save:
        coefficients = {name: values.astype(np.float16) for name, values in fit([e for e in examples if e]).items()}
        np.savez_compressed(Path(ranking.__file__).with_name("ranker.npz"), **coefficients)

    indexes = [Index(path) for path in RULE_FILES]
    backed, bare = (
        [propose(*both, files, rankers[fold]) for both, fold in zip(pairs, folds, strict=True)]
        for files in (indexes, [])
    )
    published = [
        [c for c in thesis.propose(old.parse, new.parse, (), indexes) if c.type == "lexical"] for old, new in pairs
    ]
    return {
        "with_ppdb": scored(gold, backed),
        "without_ppdb": scored(gold, bare),
        "thesis_lexical_recipe": scored(gold, published),
        "backed_by_ppdb": round(np.mean([c.origin == "ppdb" for found in backed for c in found]), 3),
        "recurring": {field: recurring(gold, backed, field) for field in ("rule", "lemmas", "pattern")},
    }


if __name__ == "__main__":
    marked = score_edits.read(GOLD)
    if "--speed" not in sys.argv:
        print(json.dumps(quality(marked, save="--fit" in sys.argv), indent=1), flush=True)
    if "--fit" not in sys.argv:
        print(json.dumps({f"pairs_a_second_with_{n}_workers": pairs_a_second(len(marked), n) for n in (1, 2)}))
