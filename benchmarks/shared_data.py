"""Where the benchmarks find the public data sets, which are not part of the project."""

import json
import os
import sys
from pathlib import Path

DATA = Path(os.environ.get("KNOWNS_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data").resolve()
if not DATA.is_dir():
    sys.exit(f"The benchmarks need the data sets in {DATA}; set KNOWNS_TEST_DATA (see docs/benchmarks.md).")

RULE_FILES = [
    DATA / "ppdb" / name
    for name in (
        "ppdb2-lexical.tsv",
        "ppdb2-syntactic.tsv",
        "ppdb2-native.txt",
        "ppdb1-lexical.tsv.gz",
        "ppdb1-native.txt",
        "simple-ppdb.tsv",
    )
]
KNOWNS = str(Path(sys.executable).with_name("knowns"))


def gold_rows(name: str) -> list[dict]:
    return [json.loads(line) for line in (DATA / f"gold/{name}.jsonl").read_text(encoding="utf-8").split("\n") if line]
