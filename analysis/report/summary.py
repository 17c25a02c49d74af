"""`summary.json`: the headline figures, and what made them."""

from collections import Counter
from typing import Any

from analysis.estimates.coverage import Coverage
from analysis.estimates.patterns import floor
from analysis.estimates.unknowns import UNKNOWNS
from analysis.report.tables import Workbook
from converters.records.base import FORMAT, VERSION
from converters.text.rules import RULE_TYPES


def summary(results: Workbook) -> dict[str, Any]:
    analysis, exact = results.analysis, results.coverages["exact"]
    verdicts = [outcome.verdict for outcome in analysis.outcomes if outcome.key[0] == "test" and outcome.verdict]
    model_floor, human_floor = floor(analysis)
    makers = dict.fromkeys(side.made_by for side in analysis.answers.sides.values() if side.made_by)
    return {
        "format": FORMAT,
        "version": VERSION,
        "draft": analysis.is_draft,
        "protocol": analysis.protocol.plain(),
        "made_by": [maker.plain() for maker in makers],
        "judges": sorted({judgement.judge for judgement in results.judged if judgement.judge}),
        "harm_rate": results.harm_rate and results.harm_rate.plain(),
        "counts": {
            "outputs": len(results.outputs),
            "judged_outputs": len(results.judged),
            "flagged_outputs": sum(judgement.is_flagged for judgement in results.judged),
            "checks": len(analysis.answers.checks),
            "annotations": len(analysis.answers.annotations),
            "rejected": len(analysis.rejected),
            "ratings": len(analysis.answers.ratings),
            "valid_pairs": sum(outcome.key[0] == "valid" for outcome in analysis.outcomes),
            "test_pairs": sum(outcome.key[0] == "test" for outcome in analysis.outcomes),
            "incomplete_pairs": len(analysis.incomplete),
            "failures": exact.failures.whole,
            "non_failures": exact.non_failures.whole,
        },
        "failures_by": dict(Counter(verdict.by for verdict in verdicts if verdict.failed)),
        "thresholds": analysis.failures.thresholds,
        "rules": {name: sum(f.rule_class == name for f in analysis.rules) for name in ("known_known", *UNKNOWNS)},
        "test_unknowns": {
            name: {kind: exact.rates["unknowns", name, kind].whole for kind in RULE_TYPES} for name in UNKNOWNS
        },
        **_rates(exact),
        "case_rate_reading": exact.reading,
        "generalised": {name: _rates(found) for name, found in results.coverages.items() if name != "exact"},
        "absent_from_reference": {"model": model_floor.value, "another_human": human_floor.value},
    }


def _rates(found: Coverage) -> dict[str, Any]:
    def by_type(experiment: str, rule_class: str) -> dict[str, float | None]:
        return {kind: found.rates[experiment, rule_class, kind].value for kind in (*RULE_TYPES, "all")}

    return {
        "coverage": {
            "really_know": by_type("really_know", "known_shouldnt_know"),
            "should_know": by_type("should_know", "unknown_should_know"),
            "unknowns": {name: by_type("unknowns", name) for name in UNKNOWNS}
            | {"all": found.rates["unknowns", "all", "all"].value},
        },
        "case_rate": {"failures": found.failures.value, "non_failures": found.non_failures.value},
    }
