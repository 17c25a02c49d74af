"""An analysis as tidy tables. The CSV files, the data frames and the report all show these."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Any

from analysis.estimates.coverage import MATCHINGS, Coverage, Matching, coverage
from analysis.estimates.findings import Finding, findings
from analysis.estimates.harm import HarmRate, harm_rate
from analysis.estimates.operations import Operations, compare_operations, is_worth_a_rate, wanted
from analysis.estimates.outputs import outputs
from analysis.estimates.patterns import UnknownGroup, grouped
from analysis.estimates.rates import Rate
from analysis.estimates.unknowns import UNKNOWNS, Analysis, ClassedRule
from analysis.labels.agreement import alpha
from converters.records.judgements import Judgement
from converters.records.pairs import INTERFACES, PairKey, Side
from converters.text.operations import OPERATIONS
from converters.text.rules import RULE_TYPES, parse_rule

Cells = tuple[Any, ...]

_RATE = "count of rate low high"
_GROUP = "class type kind pairs harmful_pairs harmful_votes judged failures lift reference_support priority"


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[dict[str, Any]]


class Workbook:
    """All that is worked out from an analysis, each part once."""

    def __init__(self, analysis: Analysis, name: str = "") -> None:
        self.analysis, self.name = analysis, name

    @cached_property
    def outputs(self) -> dict[PairKey, Side]:
        return outputs(self.analysis.answers)

    @cached_property
    def judged(self) -> list[Judgement]:
        judgements = self.analysis.answers.judgements
        return [j for key, j in judgements.items() if j.harm is not None and (key in self.outputs or not self.outputs)]

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.analysis)

    @cached_property
    def harm_rate(self) -> HarmRate | None:
        return harm_rate(self.analysis.answers, self.analysis.protocol)

    @cached_property
    def coverages(self) -> dict[Matching, Coverage]:
        """The generalised matchings need what preparation stored in `pairs.jsonl`."""
        is_general = any(found.candidate and found.candidate.pattern for found in self.analysis.rules)
        return {name: coverage(self.analysis, name) for name in MATCHINGS if is_general or name == "exact"}

    @cached_property
    def unknowns(self) -> list[UnknownGroup]:
        return grouped(self.analysis, MATCHINGS["exact"])

    @cached_property
    def patterns(self) -> list[UnknownGroup]:
        return grouped(self.analysis, MATCHINGS["pattern"])

    @cached_property
    def operations(self) -> Operations:
        return compare_operations(self.analysis.answers.sides.values())

    @cached_property
    def tables(self) -> dict[str, Table]:
        """Each has a last column, `draft`, that is true where suggestions stand in for votes."""
        analysis = self.analysis
        layouts: dict[str, tuple[str, Iterable[Cells]]] = {
            "faults": ("rank title type split pair basis harm reason people", self._faults()),
            "unjudged": (
                "split pair reason",
                ((*key, j.problem) for key, j in analysis.answers.judgements.items() if j.harm is None),
            ),
            "rules": (
                "split pair class rule type kind pattern votes voters "
                "harmful_votes harmful support references failure basis",
                map(_rule, analysis.rules),
            ),
            "unknowns": (f"rule {_GROUP}", map(_group, self.unknowns)),
            "patterns": (f"pattern {_GROUP}", map(_group, self.patterns)),
            "coverage": (f"matching experiment class type {_RATE}", self._coverage()),
            "failures": (
                "split pair failure by failure_types",
                ((*key, v.failed, v.by, " ".join(v.types)) for key, v in analysis.failures.verdicts.items()),
            ),
            "breakdowns": (f"by value pairs {' '.join(UNKNOWNS)} known_known", self._breakdowns()),
            "operations": (
                f"reference {' '.join(OPERATIONS)}",
                ((aim, *(self.operations.confusion[aim, made] for made in OPERATIONS)) for aim in OPERATIONS),
            ),
            "when": (f"mistake {_RATE}", self._when()),
            "agreement": ("interface type alpha items", self._agreement()),
            "annotators": ("annotator annotations rejected median_seconds", self._annotators()),
            "rejected": (
                "interface split pair annotator seconds reason",
                ((*a.key, a.annotator, a.seconds, reason) for a, reason in analysis.rejected),
            ),
            "incomplete": ("split pair reason", ((*key, reason) for key, reason in analysis.incomplete)),
            "problems": ("where reason", ((p.where, p.reason) for p in analysis.answers.problems)),
        }
        draft = analysis.is_draft
        return {
            name: Table(columns, [dict(zip(columns, (*cells, draft), strict=True)) for cells in rows])
            for name, (layout, rows) in layouts.items()
            for columns in [[*layout.split(), "draft"]]
        }

    def _faults(self) -> Iterator[Cells]:
        for rank, finding in enumerate(self.findings, start=1):
            for case in finding.cases:
                yield rank, finding.title, finding.type, *case.key, case.basis, case.harm, case.text, case.said

    def _coverage(self) -> Iterator[Cells]:
        for matching, found in self.coverages.items():
            yield from ((matching, *key, *_rate(rate)) for key, rate in found.rates.items())
            yield (matching, "case_rate", "failures", "all", *_rate(found.failures))
            yield (matching, "case_rate", "non_failures", "all", *_rate(found.non_failures))

    def _when(self) -> Iterator[Cells]:
        for name, rate in (("over-simplified", self.operations.over), ("under-simplified", self.operations.under)):
            yield (name, *_rate(rate)) if is_worth_a_rate(rate) else (name, rate.part, rate.whole, None, None, None)

    def _breakdowns(self) -> Iterator[Cells]:
        aims = {outcome: wanted(outcome.side) if outcome.side else None for outcome in self.analysis.outcomes}
        ways: dict[str, Callable[[ClassedRule], Iterable[str | None]]] = {
            "kind": lambda f: [f.kind],
            "failure_type": lambda f: f.outcome.verdict.types if f.outcome.verdict and f.outcome.failed else (),
            "operation": lambda f: [aims[f.outcome]],
            "grade": lambda f: [f.outcome.side.grade] if f.outcome.side else [],
        }
        for way, values in ways.items():
            groups: dict[str, list[ClassedRule]] = defaultdict(list)
            for found in self.analysis.rules:
                for value in filter(None, values(found)):
                    groups[value].append(found)
            for value, members in sorted(groups.items()):
                classes: Counter[str] = Counter(found.rule_class for found in members)
                pairs = len({found.outcome for found in members})
                yield (way, value, pairs, *(classes[name] for name in (*UNKNOWNS, "known_known")))

    def _agreement(self) -> Iterator[Cells]:
        for interface in INTERFACES:
            ballots = [ballot for key, ballot in self.analysis.ballots.items() if key[0] == interface]
            for rule_type in (*RULE_TYPES, None):
                yield (interface, rule_type or "all", *alpha(ballots, rule_type))

    def _annotators(self) -> Iterator[Cells]:
        rejections = Counter(annotation.annotator for annotation, _ in self.analysis.rejected)
        times: dict[str, list[float | None]] = defaultdict(list)
        for annotation in self.analysis.answers.annotations:
            times[annotation.annotator].append(annotation.seconds)
        for person, seconds in sorted(times.items()):
            known = [time for time in seconds if time is not None]
            yield person, len(seconds), rejections[person], median(known) if known else None


def _rate(rate: Rate) -> Cells:
    return rate.part, rate.whole, rate.value, rate.low, rate.high


def _rule(found: ClassedRule) -> Cells:
    standing, side = found.voted, found.side_rules.side
    return (
        *found.outcome.key,
        found.rule_class,
        found.rule,
        parse_rule(found.rule).type,
        found.kind,
        found.pattern,
        standing.votes,
        standing.voters,
        standing.harmful_votes,
        standing.harmful,
        found.candidate and found.candidate.support,
        len(side.references) if side else None,
        found.outcome.failed,
        found.side_rules.basis,
    )


def _group(group: UnknownGroup) -> Cells:
    return (
        group.name,
        group.rule_class,
        parse_rule(group.name).type,
        group.places[0].kind,
        group.pairs,
        group.harmful,
        sum(place.voted.harmful_votes for place in group.places),
        group.judged,
        group.failures,
        group.lift,
        group.support,
        group.priority,
    )
