"""What to fix first: unknowns grouped by pattern, and ranked by harm and by lift in failures."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from analysis.estimates.rates import Rate, at_least
from analysis.estimates.unknowns import UNKNOWNS, Analysis, ClassedRule, RuleClass

MIN_PAIRS = 3
"""A pattern in fewer pairs is an anecdote."""


@dataclass(frozen=True)
class UnknownGroup:
    """All the places where one rule, or one pattern, is of one class. The most telling come first."""

    name: str
    rule_class: RuleClass
    places: list[ClassedRule]
    pairs: int
    harmful: int
    """The pairs where it stands as harmful."""
    judged: int
    failures: int
    base_rate: float | None
    """How often any judged pair fails."""

    @property
    def lift(self) -> float | None:
        return self.failures / self.judged / self.base_rate if self.judged and self.base_rate else None

    @cached_property
    def support(self) -> float | None:
        """The mean share of a pair's references that make the same edit."""
        shares = [
            place.candidate.support / len(place.side_rules.side.references)
            for place in self.places
            if place.candidate
            and place.candidate.support is not None
            and place.side_rules.side
            and place.side_rules.side.references
        ]
        return fmean(shares) if shares else None

    @property
    def priority(self) -> float:
        """How harmful it surely is, plus how much more often than others its pairs surely fail.

        Harm counts against the model only: a reference's harmful edit is nothing for the model to learn.
        The lift counts for as much as the references are against the model: an edit that one in ten makes is taste.
        """
        lift = max(0.0, at_least(self.failures, self.judged) - (self.base_rate or 0))
        if self.rule_class == "unknown_should_know":
            return lift * (1 if self.support is None else self.support)
        return at_least(self.harmful, self.pairs) + lift * (1 - (self.support or 0))


def grouped(analysis: Analysis, name: Callable[[ClassedRule], str]) -> list[UnknownGroup]:
    """The unknowns by class and name, those of the highest priority first."""
    verdicts = [outcome.failed for outcome in analysis.outcomes if outcome.failed is not None]
    base_rate = fmean(verdicts) if verdicts else None
    groups: dict[tuple[str, RuleClass], list[ClassedRule]] = defaultdict(list)
    for found in analysis.rules:
        if found.rule_class in UNKNOWNS:
            groups[name(found), found.rule_class].append(found)
    findings = [_finding(*key, places, base_rate) for key, places in groups.items()]
    return sorted(findings, key=lambda finding: (-finding.priority, -finding.pairs, finding.name))


def to_fix_first(patterns: Iterable[UnknownGroup], most: int = 5) -> list[UnknownGroup]:
    return [finding for finding in patterns if finding.pairs >= MIN_PAIRS and finding.priority > 0][:most]


def leads(patterns: Iterable[UnknownGroup], most: int = 3) -> list[UnknownGroup]:
    """For a study too small for any finding: the patterns with the highest lift, which may well be chance."""
    raised = [finding for finding in patterns if finding.pairs >= MIN_PAIRS and (finding.lift or 0) > 1]
    return sorted(raised, key=lambda finding: -at_least(finding.failures, finding.judged))[:most]


def floor(analysis: Analysis) -> tuple[Rate, Rate]:
    """The share of the model's rules that the reference lacks, and the share of a second human's."""
    model: list[tuple[int, int]] = []
    human: list[tuple[int, int]] = []
    for outcome in analysis.outcomes:
        reference, side = outcome.should_know.rules, outcome.should_know.side
        if side and side.other_human_rules is not None:
            for counts, rules in ((model, set(outcome.really_know.rules)), (human, set(side.other_human_rules))):
                counts.append((len(rules - reference.keys()), len(rules)))
    return Rate.of(model), Rate.of(human)


def _finding(name: str, rule_class: RuleClass, places: list[ClassedRule], base_rate: float | None) -> UnknownGroup:
    def telling(place: ClassedRule) -> tuple[bool, bool, int]:
        support = (place.candidate and place.candidate.support) or 0
        return not place.voted.harmful, not place.outcome.failed, support if rule_class == UNKNOWNS[0] else -support

    verdicts = [outcome.failed for outcome in {place.outcome for place in places}]
    return UnknownGroup(
        name,
        rule_class,
        sorted(places, key=telling),
        pairs=len(verdicts),
        harmful=len({place.outcome for place in places if place.voted.harmful}),
        judged=len(verdicts) - verdicts.count(None),
        failures=verdicts.count(True),
        base_rate=base_rate,
    )
