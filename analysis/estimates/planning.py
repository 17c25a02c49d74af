"""How far a budget goes in checks, and what margin that will leave."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from math import inf

from analysis.estimates import sampling
from analysis.estimates.findings import findings
from analysis.estimates.harm import ASSUMED_RATE, Sample, harm_rate, interval
from analysis.estimates.outputs import asked_for, foregone, matched
from analysis.estimates.unknowns import analyse
from analysis.labels.checks import Checked, checked, people_needed
from analysis.protocol import Budget, ProtocolSettings
from converters.errors import InputError
from converters.records.answers import Answers
from converters.records.pairs import PairKey, Side
from converters.records.plans import Plan

DISSENT = 0.25
"""How often the next person is assumed to differ from the majority so far."""


@dataclass(frozen=True)
class Subject:
    """A study, as far as planning needs to know it."""

    answers: Answers
    protocol: ProtocolSettings = field(default_factory=ProtocolSettings)
    budget: Budget = field(default_factory=Budget)
    findings: Sequence[Collection[PairKey]] = ()
    """The cases of each, in the report's order."""
    training: int = 0
    """The tasks that each person is paid for before the first check."""
    earlier: Answers | None = None
    """The study that this one was made from."""
    inherited: Collection[PairKey] = ()
    """The pairs that were checked there."""
    is_loaded: bool = False
    """Whether people may have seen its tasks."""
    seed: int = 0

    @cached_property
    def outputs(self) -> dict[PairKey, Side]:
        return asked_for(self.answers)

    @cached_property
    def verdicts(self) -> dict[PairKey, Checked]:
        return checked(self.answers, self.protocol)

    @cached_property
    def asks(self) -> dict[PairKey, float]:
        """For each output that would be a task, the answers to pay for: those given, and those to expect."""
        asks = {}
        for key, side in self.outputs.items():
            verdict = self.verdicts.get(key, Checked(0, is_settled=False))
            is_free = verdict.is_settled and (key in self.inherited or not verdict.voters)
            if foregone(side) is None and not is_free:
                asks[key] = _expected_answers(verdict.votes, verdict.voters, self.protocol)
        return asks

    @property
    def begun(self) -> set[PairKey]:
        """The tasks that have an answer."""
        return self.asks.keys() & self.verdicts.keys() - set(self.inherited)

    @property
    def is_under_way(self) -> bool:
        return bool(self.answers.checks or (self.is_loaded and self.answers.plan))

    def cost(self, answers: float) -> float:
        """Unrounded, since it is added up pair by pair."""
        return answers * self.budget.paid_seconds("check") / 3600 * self.budget.hourly_wage

    @property
    def training_cost(self) -> float:
        return self.cost(self.training * self.protocol.annotators)


@dataclass(frozen=True)
class Quote:
    """A plan, and what to expect of it."""

    plan: Plan
    tasks: list[PairKey]
    """In the order in which to serve them."""
    cost: float
    most: float
    """The cost if every pair needed all of the annotators."""
    margin: float
    """Half the width of the 95% interval, should the rate be `at_rate`."""
    at_rate: float


def suspected(answers: Answers, protocol: ProtocolSettings) -> list[list[PairKey]]:
    """The cases of each finding that a check can confirm.

    Verdicts so far are set aside: a stratum that was cut by its own sample's answers would be biased.
    """
    sides = {key: side.model_copy(update={"harmed": None}) for key, side in answers.sides.items()}
    found = findings(analyse(replace(answers, sides=sides, checks=[]), protocol))
    return [[case.key for case in finding.cases if case.is_of_meaning] for finding in found if not finding.unknown]


def quotes(subjects: Sequence[Subject], amount: float) -> list[Quote]:
    """Plans for one study, or for two on the same sentences, that together cost up to `amount`.

    The amount includes what has been spent, and a task that has an answer is never taken back.
    """
    plans = _orders(subjects)
    costs: dict[float, float] = defaultdict(float)
    last = -inf
    for subject, plan in zip(subjects, plans, strict=True):
        for key, answers in subject.asks.items():
            costs[plan[key].rank] += subject.cost(answers)
        last = max([last, *(plan[key].rank for key in subject.begun)])

    total = sum(subject.training_cost for subject in subjects if subject.asks)
    for rank in sorted(costs):
        total += costs[rank]
        if total > amount:
            break
        last = max(last, rank)
    else:
        last = inf
    if last == -inf:
        raise InputError(f"A budget of {amount:,.2f} buys no check: the first costs {total:,.2f}, with the training.")
    return [_quote(subject, plan, last) for subject, plan in zip(subjects, plans, strict=True)]


def _orders(subjects: Sequence[Subject]) -> list[Plan]:
    """Of two studies, one is drawn by the scores and findings of both, and the other follows it if it still can."""
    if len(subjects) == 1:
        return [_order(subjects[0], _fixed(subjects[0]))]
    first, second = subjects
    if (second.is_under_way, bool(_fixed(second))) > (first.is_under_way, bool(_fixed(first))):
        return _orders([second, first])[::-1]
    plan = _order(first, _fixed(first), partner=second)
    followed = sampling.following(second.outputs, first.outputs, plan)
    return [plan, _order(second, _fixed(second) if second.is_under_way else followed)]


def _fixed(subject: Subject) -> Plan:
    """The draws that are not to be made again: its own, or else those of the study that it was made from."""
    if subject.answers.plan or not subject.earlier:
        return subject.answers.plan
    followed = sampling.following(subject.outputs, asked_for(subject.earlier), subject.earlier.plan, inherits=True)
    new_cases = {key for key in _leading(subject) if key in followed and not sampling.is_kept(followed[key])}
    return {key: draw for key, draw in followed.items() if key not in new_cases}


def _order(subject: Subject, fixed: Plan, partner: Subject | None = None) -> Plan:
    risk, leading = _risk(subject), _leading(subject)
    if partner:
        theirs = matched(partner.outputs, subject.outputs)
        leading |= {theirs[key] for key in _leading(partner) if key in theirs}
        for key, harm in _risk(partner).items():
            if key in theirs:
                risk[theirs[key]] = max(harm, risk.get(theirs[key], 0))
    return sampling.ranked(subject.outputs, risk, leading, fixed, subject.seed)


def _risk(subject: Subject) -> dict[PairKey, float]:
    return {key: judged.harm for key, judged in subject.answers.judgements.items() if judged.harm is not None}


def _leading(subject: Subject) -> set[PairKey]:
    return sampling.leading_cases(subject.findings, subject.outputs, subject.seed)


def _quote(subject: Subject, order: Plan, last: float) -> Quote:
    plan = sampling.stopping_at(order, subject.outputs, last)
    tasks = [key for key, draw in plan.items() if draw.chosen and key in subject.asks]
    so_far = harm_rate(subject.answers, subject.protocol)
    at_rate = so_far.value if so_far else ASSUMED_RATE
    done = Sample.of(subject.outputs, plan, dict.fromkeys([*tasks, *subject.verdicts], Checked(at_rate)))
    low, high = interval(at_rate, done.worth) if done else (0, 1)
    training = subject.training_cost if tasks else 0
    return Quote(
        plan,
        tasks,
        cost=training + subject.cost(sum(subject.asks[key] for key in tasks)),
        most=training + subject.cost(len(tasks) * subject.protocol.annotators),
        margin=(high - low) / 2,
        at_rate=at_rate,
    )


@cache
def _expected_answers(votes: int, voters: int, protocol: ProtocolSettings) -> float:
    """With three annotators and no answer yet, 2.25."""
    if people_needed([True] * votes + [False] * (voters - votes), protocol) == voters:
        return voters
    says_harmed = 1 - DISSENT if 2 * votes > voters else DISSENT
    harmed, kept = (_expected_answers(votes + step, voters + 1, protocol) for step in (1, 0))
    return says_harmed * harmed + (1 - says_harmed) * kept
