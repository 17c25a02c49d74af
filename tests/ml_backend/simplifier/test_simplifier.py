import json
from dataclasses import replace

import numpy as np
import pytest
from making import shared, write_rows
from safetensors.torch import load_file
from sklearn.ensemble import RandomForestClassifier

from converters.io.corpus import read_corpus
from converters.records.pairs import Pair
from converters.text.operations import letters
from ml_backend.saliency.table import saliency
from ml_backend.simplifier import classifiers
from ml_backend.simplifier.articles import align_article, article_files
from ml_backend.simplifier.controls import measure
from ml_backend.simplifier.training import Recipe, train
from ml_backend.systems.encoder_decoder import Simplifier
from ml_backend.systems.guidance import PLACES

pytestmark = pytest.mark.slow

ROWS = [
    (complex_text.format(thing), simple_text.format(thing), grade)
    for thing in ("boat", "house", "horse", "lamp", "clock", "desk")
    for complex_text, simple_text, grade in (
        ("A {} is here.", "A {} is here.", "4"),
        ("We purchased the {} from an elderly merchant last week.", "We bought the {}.", "4"),
        ("The {}, which is old, fell, and it broke.", "The {} is old. It fell.", "2"),
    )
]
PAIRS = [Pair(id=str(n), complex=old, references=(new,), grade=grade) for n, (old, new, grade) in enumerate(ROWS)]


@pytest.fixture
def corpus(tmp_path):
    return write_rows(tmp_path / "corpus.csv", [("complex", "reference", "grade"), *ROWS])


def test_articles_align_in_order_with_splits_merges_and_skips(tmp_path, knowns):
    texts = {
        "9": (
            "\ufeffThe town’s harbour froze in January, and the ferries stopped running.\nNobody predicted "
            "any of this.\nPrices rose sharply. Shops closed early.\nSpring came late."
        ),
        "4": (
            "4\nThe towns harbour froze in January. The ferries stopped running.\nPrices "
            "rose sharply and shops closed early.\nSpring came late."
        ),
    }
    for grade, text in texts.items():
        (tmp_path / grade).mkdir()
        (tmp_path / grade / "ice.txt").write_text(text)
    (tmp_path / "4/alone.txt").write_text("Text.")
    printed = knowns(
        "simplifier",
        "align",
        "--level",
        f"4={tmp_path / '4'}",
        "--level",
        f"9={tmp_path / '9'}",
        "-o",
        tmp_path / "out.jsonl",
    )
    assert "alone: it is at only one level" in printed
    assert printed.count(".jsonl is empty") == 2
    assert [(pair.operation, pair.grade, pair.references[0]) for pair in read_corpus(tmp_path / "out.jsonl")] == [
        ("split", "4", "The town's harbour froze in January. The ferries stopped running."),
        ("merge", "4", "Prices rose sharply and shops closed early."),
        ("identical", "4", "Spring came late."),
    ]
    assert sorted(
        len((tmp_path / f"out.{split}.jsonl").read_text().splitlines()) for split in ("train", "valid", "test")
    ) == [0, 0, 3]


def test_most_of_onestops_own_pairs_are_found():
    articles = article_files({grade: shared(f"training/onestop/{grade}") for grade in ("advanced", "elementary")})
    found = {
        (letters(p.complex), letters(p.references[0]))
        for name, files in articles.items()
        for p in align_article(name, files)
    }
    published = [
        tuple(map(letters, line.split("\t")))
        for line in shared("training/onestop-aligned.tsv").read_text().splitlines()
    ]
    assert sum(pair in found for pair in published) / len(published) >= 0.7


def test_control_ratios(parser):
    assert measure(PAIRS[:1], parser) == ["W_1.00 C_1.00 L_1.00 WR_1.00 DTD_1.00"]
    assert measure([Pair(id="1", complex="cat cat cat cat", references=("cat cat",))], parser)[0].startswith(
        "W_0.50 C_0.45 L_0.65 WR_1.00"
    )


@pytest.mark.parametrize("guidance", PLACES)
def test_each_guidance_reaches_the_model_and_its_saliency(tiny_models, tmp_path, guidance):
    recipe = Recipe(
        tiny_models["bart" if guidance == "both" else "t5"],
        guidance,
        skip_identical=True,
        epochs=1,
        batch_size=6,
        checkpoints=1,
    )
    assert train(PAIRS, PAIRS[:1], tmp_path, recipe, lambda *_: None).examples == 12
    simplifier = Simplifier.load(str(tmp_path))
    pair = Pair(
        id="1", complex="We purchased the old boat.", simple="We bought it.", grade="4", operation="elaboration"
    )
    others = [pair.model_copy(update=change) for change in ({"grade": "2"}, {"operation": "split"})]
    tables = saliency(simplifier, [pair, *others])
    assert [table != tables[0] for table in tables[1:]] == [guidance != "none"] * 2
    assert ("<grade_4>" in simplifier.source(pair).text) == (guidance in ("tokens", "controls"))
    assert {source.word for source in tables[0][0].ranked} == {"We", "purchased", "the", "old", "boat"}


def test_an_interrupted_run_resumes_to_the_same_model(tiny_models, tmp_path):
    recipe, steps = Recipe(tiny_models["t5"], "mixed", epochs=2, batch_size=6, checkpoints=2), []

    def stop(step, _steps):
        if step == 5:
            raise KeyboardInterrupt

    train(PAIRS, PAIRS[:1], tmp_path / "whole", recipe, lambda *_: None)
    with pytest.raises(KeyboardInterrupt):
        train(PAIRS, PAIRS[:1], tmp_path / "stopped", recipe, stop)
    with pytest.raises(Exception, match="other data or settings"):
        train(PAIRS, PAIRS[:1], tmp_path / "stopped", replace(recipe, seed=1), stop)
    train(PAIRS, PAIRS[:1], tmp_path / "stopped", recipe, lambda step, _: steps.append(step))
    assert steps == [4, 5, 6]
    whole, resumed = (load_file(tmp_path / name / "model.safetensors") for name in ("whole", "stopped"))
    assert all(whole[name].equal(resumed[name]) for name in whole)


def test_train_classify_tune_and_run_in_two_stages(tiny_models, corpus, tmp_path, knowns):
    model, out = tmp_path / "model", tmp_path / "out.jsonl"
    knowns(
        "simplifier",
        "train",
        corpus,
        "-o",
        model,
        "--base",
        tiny_models["t5"],
        "--guidance",
        "controls",
        "--epochs",
        1,
        "--checkpoints",
        1,
    )
    run = "simplifier", "run", corpus, "--model", model, "-o", out
    assert "has no binary classifier" in knowns(*run, "--stages", 2, status=2)
    assert "Choose from: 2, 4" in knowns(*run, "--grade", 7, status=2)

    scores = json.loads(knowns("simplifier", "classify", corpus, "--test", corpus, "-o", model, "--json"))
    accuracy = {(found["task"], found["classifier"]): found["accuracy"] for found in scores}
    assert len(accuracy) == 12
    assert (accuracy["four-way", "majority"], accuracy["four-way", "contextual"]) == (1 / 3, 1)
    assert "SARI" in knowns(
        "simplifier",
        "tune",
        write_rows(tmp_path / "one.csv", [("complex", "reference"), ROWS[1][:2]]),
        "--model",
        model,
    )

    knowns(*run, "--operation", "predicted", "--stages", 2, "--grade", 2)
    rows = [json.loads(line) for line in out.read_text().splitlines()][:3]
    assert [(row["asked"], row["simple"] == row["complex"]) for row in rows] == [
        ("identical", True),
        ("elaboration", False),
        ("split", False),
    ]


def test_the_stored_forest_scores_as_scikit_learns_does():
    rows = np.random.default_rng(0).normal(size=(200, 5))
    labels = ["a" if row[1] + row[2] > 0 else "b" for row in rows]
    stored = classifiers.KINDS["sif"].fit(rows, labels, 0)
    cleaned = rows - np.outer(rows @ stored["component"], stored["component"])
    forest = RandomForestClassifier(100, min_samples_leaf=10, class_weight="balanced_subsample", random_state=0).fit(
        cleaned, labels
    )
    assert classifiers.KINDS["sif"].scores(stored, rows) == pytest.approx(forest.predict_proba(cleaned))
