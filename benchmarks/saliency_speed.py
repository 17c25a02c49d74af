"""`knowns explain` against Inseq, on the same ASSET test pairs and the same cores; then our peak memory.

Ours is the whole command, candidates included. Its start-up and model loading are taken off by timing a run on
trivial pairs too. Inseq attributes every output token, and is timed after loading, at its best batch size.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from shared_data import DATA, KNOWNS, RULE_FILES

from ml_backend.pipeline import CHUNK

MODELS = {"google-t5/t5-small": 24, "google/flan-t5-base": 8}
"""With how many of the 359 pairs Inseq is given: they are spread evenly over the sentences' lengths."""
BATCH_SIZES = (4, 8)

SOURCES, OUTPUTS = (
    (DATA / name).read_text().splitlines() for name in ("asset/asset.test.orig", "outputs/ts-t5.asset.test.txt")
)


def inseq_seconds(model: str, pairs: list) -> dict:
    """Runs with Inseq on the path. The pairs come in order of length, so that its batches pad little."""
    import inseq

    attributor = inseq.load_model(model, "input_x_gradient")

    def timed(chosen: list, batch_size: int) -> float:
        started = time.perf_counter()
        sources, outputs = [f"simplify: {source}" for source, _ in chosen], [output for _, output in chosen]
        attributor.attribute(sources, outputs, batch_size=batch_size, show_progress=False, pretty_progress=False)
        return (time.perf_counter() - started) / len(chosen)

    timed(pairs[:1], 1)
    seconds = {size: timed(pairs, size) for size in BATCH_SIZES}
    return {"seconds_by_batch_size": seconds, "seconds_a_pair": min(seconds.values())}


def explain(model: str, pairs: list, workers: int) -> tuple[float, int]:
    """Seconds, and the peak megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "pairs.json")
        corpus.write_text(json.dumps([{"complex": source, "simple": output} for source, output in pairs]))
        command = [KNOWNS, "explain", corpus, "-o", Path(folder, "out.jsonl"), "--model", model, "--device", "cpu"]
        started = time.perf_counter()
        process = subprocess.Popen(
            [*command, "--workers", str(workers), *(f"--ppdb={p}" for p in RULE_FILES)], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return time.perf_counter() - started, usage.ru_maxrss >> 10


def length(pairs: list) -> float:
    return sum(len(source) + len(output) for source, output in pairs) / len(pairs)


def speed(model: str, count: int) -> dict:
    pairs = sorted(zip(SOURCES, OUTPUTS, strict=True), key=lambda pair: len(pair[1]))
    sample = [pairs[int((n + 0.5) * len(pairs) / count)] for n in range(count)]
    overlay = {"PYTHONPATH": str(Path(__file__).parents[1] / ".envs/inseq")}
    command = [sys.executable, __file__, "inseq", model]
    theirs = json.loads(
        subprocess.check_output(command, input=json.dumps(sample).encode(), env=os.environ | overlay).splitlines()[-1]
    )
    figures = {"inseq": theirs, "sample_length_over_mean": round(length(sample) / length(pairs), 2)}
    for workers in (1, 2):
        loading = explain(model, [("Depart.", "Go.")] * (CHUNK * (workers - 1) + 1), workers)[0]
        seconds, peak = explain(model, pairs, workers)
        ours = (seconds - loading) / len(pairs)
        ratio = round(theirs["seconds_a_pair"] / ours, 1)
        figures[f"ours_with_{workers}_workers"] = {
            "seconds_a_pair": round(ours, 4),
            "times_faster": ratio,
            "peak_mb": peak,
        }
    return figures


def memory() -> dict:
    """Whether memory grows with the corpus. Each output changes one word, which keeps 2,000 pairs quick."""
    pairs = [(source, f"Perhaps {source}") for source in (DATA / "asset/asset.valid.orig").read_text().splitlines()]
    return {f"peak_mb_for_{count}_pairs": explain("google/flan-t5-base", pairs[:count], 1)[1] for count in (200, 2000)}


if __name__ == "__main__":
    parts = sys.argv[1:] or ["speed", "memory"]
    if parts[0] == "inseq":
        print(json.dumps(inseq_seconds(parts[1], json.load(sys.stdin))))
    for name, size in MODELS.items() if "speed" in parts else ():
        print(name, json.dumps(speed(name, size)), flush=True)
    if "memory" in parts:
        print(json.dumps(memory()))
