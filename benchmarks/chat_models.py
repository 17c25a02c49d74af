"""A chat model's saliency: how often the linked word is among the six, and its speed against Inseq.

`python chat_models.py [PAIRS_FOR_LINKS [PAIRS_FOR_SPEED]]`; 0 pairs is all. Both run in this process, on one thread,
in turns, and are timed after loading, in processor seconds. Inseq attributes every output token, a pair at a time,
since it takes no batches of forced outputs from a decoder-only model.
"""

import json
import sys
import time
from dataclasses import asdict
from pathlib import Path

import torch
from shared_data import DATA

from converters.records.base import digest
from ml_backend.runtime.workers import CHUNK
from ml_backend.saliency.comparison import hits, random_hits, read_linked
from ml_backend.saliency.table import saliency
from ml_backend.systems.decoder_only import DecoderOnly

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def speed(ours: DecoderOnly, pairs: list) -> dict:
    sys.path.insert(0, str(Path(__file__).parents[1] / ".envs/inseq"))
    import inseq

    theirs = inseq.load_model(MODEL, "input_x_gradient", device="cpu", model_kwargs={"dtype": torch.float32})

    def by_inseq(some: list) -> None:
        for pair in some:
            prompt = ours.before + pair.complex + ours.after
            theirs.attribute(prompt, prompt + pair.simple, show_progress=False, pretty_progress=False)

    runs = {"inseq": by_inseq, "ours": lambda some: saliency(ours, some)}
    seconds = dict.fromkeys(runs, 0.0)
    for run in runs.values():
        run([pairs[0].model_copy(update={"complex": "Depart.", "simple": "Go."})])
    for start in range(0, len(pairs), CHUNK):
        for name, run in runs.items():
            started = time.process_time()
            run(pairs[start : start + CHUNK])
            seconds[name] += time.process_time() - started
    a_pair = {f"{name}_seconds_a_pair": round(total / len(pairs), 2) for name, total in seconds.items()}
    return {"pairs": len(pairs), **a_pair, "times_faster": round(seconds["inseq"] / seconds["ours"], 1)}


if __name__ == "__main__":
    torch.set_num_threads(1)
    for_links, for_speed = (*map(int, sys.argv[1:]), *(0, CHUNK)[len(sys.argv) - 1 :])
    linked = sorted(read_linked(DATA / "gold/edits.jsonl"), key=lambda pair: digest(pair.id))
    model = DecoderOnly.load(MODEL, device="cpu")
    sample = sorted(linked[: for_links or None], key=lambda pair: len(pair.complex))
    found = {"random": random_hits(sample), "input-x-gradient": hits(model, sample, "input-x-gradient", lambda _: None)}
    print(json.dumps({"pairs": len(sample)} | {name: asdict(row) for name, row in found.items()}), flush=True)
    print(json.dumps(speed(model, linked[: for_speed or None])))
