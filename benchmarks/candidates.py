"""The candidates against the edits that people marked, cross-validated by sentence.

`--fit` then saves the ranker, fitted on all. `--speed` only times `knowns explain`, and repeated words.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from edit_matching import scores
from ranker_fitting import example, fit
from shared_data import DATA, KNOWNS, RULE_FILES, gold_rows

from ml_backend.candidates import ranking, thesis
from ml_backend.candidates.alignment import Alignment, Sentence
from ml_backend.candidates.standard import propose
from ml_backend.ppdb.index import Index
from ml_backend.runtime.encoder import encoder
from ml_backend.syntax.parser import Parser

FOLDS = 5
GOLD = DATA / "gold/edits.jsonl"


def scored(gold: list[dict], proposals: list[list]) -> dict:
    return scores(gold, [[candidate.plain() for candidate in found] for found in proposals])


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


def repeated_words() -> dict:
    """How many times as long a pair takes as ordinary text does, each 2,000 characters long."""
    parser, long = Parser(), gold_rows("salsa")[::40]
    ordinary = tuple(" ".join(pair[side] for pair in long)[:2000] for side in ("complex", "simple"))
    cases = {
        "ordinary": ordinary,
        "one_word": ("the " * 500, "the " * 499 + "end"),
        "one_noun": ("dog " * 500, "dog cat " * 250),
        "a_phrase": (("the dog saw a cat, " * 106)[:2000], ("a cat saw the dog " * 112)[:2000]),
        "a_loop": (ordinary[0], ordinary[1][:200] + " of the people" * 128),
    }
    seconds = {}
    for name, texts in cases.items():
        started = time.process_time()
        propose(*Sentence.of(parser.parse(texts), encoder()))
        seconds[name] = time.process_time() - started
    return {name: round(spent / seconds["ordinary"], 2) for name, spent in seconds.items()}


def quality(save: bool) -> dict:
    short, long = gold_rows("edits"), gold_rows("salsa")
    gold = short + long
    parses = Parser().parse(sorted({pair[side] for pair in gold for side in ("complex", "simple")}))
    read = {sentence.parse.text: sentence for sentence in Sentence.of(parses, encoder())}
    pairs = [(read[pair["complex"]], read[pair["simple"]]) for pair in gold]
    examples = [example(pair, Alignment(*both)) for pair, both in zip(gold, pairs, strict=True)]
    sentences = sorted({pair["complex"] for pair in gold})
    folds = [sentences.index(pair["complex"]) % FOLDS for pair in gold]
    if save:
        coefficients = {name: values.astype(np.float16) for name, values in fit([e for e in examples if e]).items()}
        np.savez_compressed(Path(ranking.__file__).with_name("ranker.npz"), **coefficients)
    rankers = [fit([e for e, fold in zip(examples, folds, strict=True) if e and fold != held]) for held in range(FOLDS)]

    indexes, asset = [Index(path) for path in RULE_FILES], slice(len(short))
    bare = [propose(*both, (), rankers[fold]) for both, fold in zip(pairs, folds, strict=True)]
    backed = [propose(*both, indexes, rankers[fold]) for both, fold in zip(pairs[asset], folds[asset], strict=True)]
    published = [
        [c for c in thesis.propose(old.parse, new.parse, (), indexes) if c.type == "lexical"]
        for old, new in pairs[asset]
    ]
    return {
        "with_ppdb": scored(short, backed),
        "without_ppdb": scored(short, bare[asset]),
        "thesis_lexical_recipe": scored(short, published),
        "long_rewrites": scored(long, bare[len(short) :]),
        "backed_by_ppdb": round(np.mean([c.origin == "ppdb" for found in backed for c in found]), 3),
        "recurring": {field: recurring(short, backed, field) for field in ("rule", "lemmas", "pattern")},
    }


if __name__ == "__main__":
    if "--speed" not in sys.argv:
        print(json.dumps(quality(save="--fit" in sys.argv), indent=1), flush=True)
    if "--fit" not in sys.argv:
        count = len(gold_rows("edits"))
        print(json.dumps({f"pairs_a_second_with_{n}_workers": pairs_a_second(count, n) for n in (1, 2)}))
        print(json.dumps({"repeated_words": repeated_words()}))
