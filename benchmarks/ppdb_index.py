"""Indexing generated lines of PPDB 2.0's real shape, against `zcat | wc -l`; then retrieval for ASSET pairs.

Words are drawn by their frequency in English. Three lines in five have slots, and a third have one word a side.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

from isal import igzip
from shared_data import DATA, KNOWNS
from wordfreq import top_n_list

from ml_backend.ppdb.index import Index, fingerprint
from ml_backend.runtime.cache import cache_folder

LABELS = ["NP", "PP", "VP", "IN", "NP/NP", "VP/NP", "VP/PP", "VP/VP", "PP/NP", "VP\\VB", "SBAR/VP", "S/VP"]


def generate(path: Path, count: int) -> None:
    draw, vocabulary = random.Random(0), top_n_list("en", 50_000)
    weights = list(accumulate(1 / (rank + 10) for rank in range(len(vocabulary))))
    real = [line.split(" ||| ")[3].split() for line in (DATA / "ppdb/ppdb2-native.txt").read_text().splitlines()]

    def varied(feature: str) -> str:
        name, _, value = feature.rpartition("=")
        return f"{name}={draw.uniform(0, 20):.5f}" if "." in value else feature

    features = [" ".join(map(varied, draw.choice(real)[1:])) for _ in range(5000)]
    with igzip.open(path, "wt", compresslevel=1) as file:
        for _ in range(count):
            words, shape = draw.choices(vocabulary, cum_weights=weights, k=5), draw.random()
            context = words[2 : 2 + draw.randrange(3)] if shape > 0.33 else []
            old, new = [*context, words[0]], [*context, words[1]]
            if shape > 0.4:
                first, second = (f"[{draw.choice(LABELS)},{n}]" for n in (1, 2))
                old, new = ([first, *side, second] if shape > 0.7 else [*side, first] for side in (old, new))
            score = f"PPDB2.0Score={draw.uniform(3, 7):.5f} {draw.choice(features)}"
            file.write(f"[VP] ||| {' '.join(old)} ||| {' '.join(new)} ||| {score} ||| 0-0 1-1 ||| Equivalence\n")


def seconds(command: list) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def retrieval(path: Path) -> dict:
    from converters.io.corpus import read_corpus
    from ml_backend.candidates import standard, thesis
    from ml_backend.candidates.alignment import Sentence
    from ml_backend.runtime.encoder import encoder
    from ml_backend.syntax.parser import Parser

    pairs = read_corpus(DATA / "asset/asset.test", DATA / "outputs/ts-t5.asset.test.txt")
    read = Sentence.of(Parser().parse([text for pair in pairs for text in (pair.complex, pair.simple)]), encoder())
    both, indexes = list(zip(read[::2], read[1::2], strict=True)), [Index(path)]
    recipes = {
        "standard": standard.propose,
        "thesis": lambda old, new, files: thesis.propose(old.parse, new.parse, (), files),
    }

    def timed(propose, *arguments) -> float:
        started = time.perf_counter()
        propose(*arguments)
        return time.perf_counter() - started

    figures = {}
    for name, propose in recipes.items():  # what the index adds to proposing a pair's candidates
        for pair in both:
            propose(*pair, [])
        added = sum(timed(propose, *pair, indexes) - timed(propose, *pair, []) for pair in both)
        figures[f"{name}_ms_a_pair"] = round(1000 * added / len(both), 2)
    return figures


def main(count: str = "5000000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        generate(path := Path(folder, "pack.gz"), int(count))
        baseline = seconds(["sh", "-c", f"zcat {path} | wc -l"])
        indexing = seconds([KNOWNS, "ppdb", "index", path])
        index = cache_folder("ppdb") / f"{fingerprint(path)}.sqlite"
        figures = {
            "lines": int(count),
            "zcat_seconds": round(baseline, 1),
            "times_zcat": round(indexing / baseline, 2),
            "peak_mb": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10,
            "index_mb": index.stat().st_size >> 20,
        }
        print(json.dumps(figures | retrieval(path), indent=1))
        index.unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])
