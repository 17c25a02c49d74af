"""`knowns predict` on `gold/rated-pairs.csv`, cross-validated by sentence, and what unknown rules add to it.

No annotators have voted on these outputs. In their place, an unknown is a suggested edit that no ASSET reference of
that sentence makes, and it is taken as harmful where the output failed. Each fold learns its own.
"""

import json
import time
from collections import defaultdict

import numpy as np
from shared_data import DATA
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import GroupKFold

from converters.io.corpus import read_corpus
from converters.text.operations import letters
from ml_backend.explainer import Explainer
from ml_backend.options import Options
from ml_backend.risk.predictor import Predictor, examine, fit, row
from ml_backend.risk.unknowns import Lessons, Sighting


def quiet(*_):
    pass


def stand_in_lessons(sides, rows) -> Lessons:
    by_rule, by_pattern = defaultdict(list), defaultdict(list)
    for side in (sides[number][0] for number in rows):
        for edit in side.candidates:
            if edit.suggested and edit.support == 0:
                by_rule[edit.rule].append(Sighting(side.complex, side.failed))
                by_pattern[edit.pattern].append(Sighting(side.complex, side.failed))
    return Lessons([], by_rule, by_pattern)


def main() -> None:
    pairs, explainer = read_corpus(DATA / "gold/rated-pairs.csv"), Explainer(Options())
    predictor = Predictor.learn(pairs, Lessons(), quiet)
    started = time.perf_counter()
    predictions = list(predictor.predict(pairs, quiet))
    figures = {
        "pairs_a_second": round(len(pairs) / (time.perf_counter() - started), 1),
        "high_risks_without_a_reason": sum(p["risk"] >= 0.5 and not p["reasons"] for p in predictions),
    }

    references = {letters(pair.complex): pair.references for pair in read_corpus(DATA / "asset/asset.test")}
    sides = explainer.sides(
        [p.model_copy(update={"references": references.get(letters(p.complex), ())}) for p in pairs], "test"
    )
    evidence, failed = list(examine(pairs, explainer.parser, quiet)), np.array([pair.failed for pair in pairs])
    for name in ("without_unknowns", "with_unknowns"):
        scores = []
        for seed in range(10):
            risks = np.zeros(len(pairs))
            for train, test in GroupKFold(10, shuffle=True, random_state=seed).split(
                pairs, groups=[p.complex for p in pairs]
            ):
                lessons = stand_in_lessons(sides, train) if name == "with_unknowns" else Lessons()
                rows = np.array([row(pair, found, lessons) for pair, found in evidence])
                risks[test] = fit(rows[train], failed[train]).predict_proba(rows[test])[:, 1]
            scores.append((roc_auc_score(failed, risks), brier_score_loss(failed, risks)))
        figures[name] = dict(zip(("auroc", "brier"), np.mean(scores, axis=0).round(3).tolist(), strict=True))
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
