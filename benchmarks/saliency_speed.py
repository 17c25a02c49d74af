"""`knowns explain` against Inseq, on the same ASSET test pairs and the same cores; then our peak memory.

Ours is the whole command, candidates included, less the time of a run that loads the models and has nothing to
explain. Inseq attributes every output token, and is timed after loading, at its best batch size. The two take turns,
so that a machine whose speed drifts treats them alike. Give `speed` or `memory` to run only that part.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from shared_data import DATA, KNOWNS, RULE_FILES

from ml_backend.runtime.workers import CHUNK

Pairs = list[tuple[str, str]]

MODELS = {"google-t5/t5-small": 1, "google/flan-t5-base": 4}
"""Each gets every nth of the 359 pairs. Inseq would take an hour over all of them with the larger model."""
BATCH_SIZES = (2, 4, 8)
WORKERS = (1, 2)
TURNS = 3


def read_pairs(sources: str, outputs: str) -> Pairs:
    return list(zip(*((DATA / name).read_text().splitlines() for name in (sources, outputs)), strict=True))


def time_inseq(model: str, groups: list[list[Pairs]]) -> list[float]:
    """Seconds for each group of batches. It runs in a process of its own, which has Inseq on its path."""
    import inseq

    attributor = inseq.load_model(model, "input_x_gradient")

    def timed(batch: Pairs) -> float:
        started = time.perf_counter()
        sources, outputs = [f"simplify: {source}" for source, _ in batch], [output for _, output in batch]
        attributor.attribute(sources, outputs, batch_size=len(batch), show_progress=False, pretty_progress=False)
        return time.perf_counter() - started

    timed([("Depart.", "Go.")])
    return [sum(map(timed, batches)) for batches in groups]


def run_inseq(model: str, groups: list[list[Pairs]]) -> list[float]:
    overlay = {"PYTHONPATH": str(Path(__file__).parents[1] / ".envs/inseq"), "CUDA_VISIBLE_DEVICES": ""}
    command = [sys.executable, __file__, "inseq", model]
    printed = subprocess.check_output(command, input=json.dumps(groups).encode(), env=os.environ | overlay)
    return json.loads(printed.splitlines()[-1])


def run_explain(model: str, pairs: Pairs, workers: int) -> tuple[float, int]:
    """Seconds, and the peak megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as folder:
        corpus, output = Path(folder, "pairs.json"), Path(folder, "out.jsonl")
        corpus.write_text(json.dumps([{"complex": source, "simple": simple} for source, simple in pairs]))
        command = [KNOWNS, "explain", corpus, "-o", output, "--model", model, "--device", "cpu"]
        started = time.perf_counter()
        process = subprocess.Popen(
            [*command, "--workers", str(workers), *(f"--ppdb={p}" for p in RULE_FILES)], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        assert status == 0
        assert ["problem" in json.loads(line) for line in output.read_text().splitlines()] == [False] * len(pairs)
        return seconds, usage.ru_maxrss >> 10


def batched(pairs: Pairs, size: int) -> list[Pairs]:
    """In order of the outputs' length, so that Inseq pads little."""
    ordered = sorted(pairs, key=lambda pair: len(pair[1]))
    return [ordered[start : start + size] for start in range(0, len(ordered), size)]


def best_batch_size(model: str, pairs: Pairs) -> int:
    batches = batched(pairs, max(BATCH_SIZES))
    middling = batches[len(batches) // 2]
    seconds = run_inseq(model, [batched(middling, size) for size in BATCH_SIZES])
    return min(zip(seconds, BATCH_SIZES, strict=True))[1]


def speed(model: str, pairs: Pairs) -> dict:
    run_explain(model, pairs[:1], 1)  # Or the first loading, which is subtracted, would count downloads and indexing.
    batch_size = best_batch_size(model, pairs)
    theirs, ours = 0.0, {workers: [] for workers in WORKERS}
    for turn in range(TURNS):
        theirs += run_inseq(model, [batched(pairs, batch_size)[turn::TURNS]])[0] / len(pairs)
        for workers, turns in ours.items():
            loading, _ = run_explain(model, [("Go.", "Go.")] * (CHUNK * (workers - 1) + 1), workers)
            seconds, peak = run_explain(model, pairs, workers)
            turns.append(((seconds - loading) / len(pairs), peak))
    figures = {"pairs": len(pairs), "inseq": {"batch_size": batch_size, "seconds_a_pair": round(theirs, 2)}}
    for workers, turns in ours.items():
        seconds, peaks = zip(*turns, strict=True)
        figures[f"ours_with_{workers}_workers"] = {
            "seconds_a_pair_by_turn": [round(turn, 4) for turn in seconds],
            "times_faster": round(theirs / mean(seconds), 1),
            "peak_mb": max(peaks),
        }
    return figures


def memory() -> dict:
    """Whether memory grows with the corpus. The outputs are people's, and the 200 are every tenth of the 2,000."""
    pairs = read_pairs("asset/asset.valid.orig", "asset/asset.valid.simp.0")
    return {
        f"peak_mb_for_{len(some)}_pairs": run_explain("google/flan-t5-base", some, 1)[1]
        for some in (pairs[::10], pairs)
    }


if __name__ == "__main__":
    parts = sys.argv[1:] or ["speed", "memory"]
    if parts[0] == "inseq":
        print(json.dumps(time_inseq(parts[1], json.load(sys.stdin))))
    if "speed" in parts:
        test_pairs = read_pairs("asset/asset.test.orig", "outputs/ts-t5.asset.test.txt")
        for name, step in MODELS.items():
            print(name, json.dumps(speed(name, test_pairs[::step])), flush=True)
    if "memory" in parts:
        print(json.dumps(memory()))
