"""Small records and files for tests. All sentences here are model-written."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest

from converters.records.answers import Annotation, Choice
from converters.records.pairs import Candidate, Provenance, Side
from converters.studio.results import HARMFUL, choice_id
from converters.text.rules import parse_rule

ROOT = Path(__file__).parents[2]
KNOWNS = str(Path(sys.executable).with_name("knowns"))
T5_SMALL = "google-t5/t5-small"


def shared(name):
    """A file of the public data sets, which are not part of the project."""
    path = Path(os.environ.get("KNOWNS_TEST_DATA") or ROOT.parent / "shared/data").resolve() / name
    if not path.parent.is_dir():
        pytest.skip(f"the public data sets are not in {path.parent}; set KNOWNS_TEST_DATA")
    return path


def run(*arguments, check=True, env=None, **options):
    """The real command, in its own process."""
    done = subprocess.run(
        [KNOWNS, *map(str, arguments)], capture_output=True, text=True, env=os.environ | (env or {}), **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def candidate(rule, **fields):
    return Candidate(**{"rule": rule, "type": parse_rule(rule).type, "kind": "substitute", "suggested": True} | fields)


def side(name="1", interface="really-know", split="valid", rules=("big → large",), **fields):
    defaults = {"complex": "A big dog ran.", "simple": "A large dog ran.", "made_by": Provenance()}
    candidates = tuple(candidate(rule, group=group) for group, rule in enumerate(rules))
    return Side(**defaults | {"id": name, "interface": interface, "split": split, "candidates": candidates} | fields)


def annotation(person, *rules, interface="really-know", split="valid", pair="1", seconds=100, **fields):
    choices = tuple(rule if isinstance(rule, Choice) else Choice(rule) for rule in rules)
    return Annotation(interface, split, pair, person, choices, seconds, **fields)


def region(control, **value):
    kind = (
        {"choices": "choices", "text": "textarea", "rating": "rating"}[next(iter(value))]
        if len(value) == 1
        else "labels"
    )
    return {"from_name": control, "to_name": "sentences", "type": kind, "value": value}


def ticks(*rules, harmful=()):
    """A result as the editor writes it."""
    values = [choice_id(rule) for rule in rules] + [choice_id(rule) + HARMFUL for rule in harmful]
    return [region("lexical", choices=values) if rules else region("no_rule", choices=["No rule applies"])]


def marks(fluency, simplicity, adequacy, *types):
    scales = {"fluency": fluency, "simplicity": simplicity, "adequacy": adequacy}
    return [region(name, rating=mark) for name, mark in scales.items()] + [region("failure_types", choices=list(types))]
