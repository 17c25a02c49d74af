"""How often a system gets the meaning wrong, from the outputs that people have checked."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor
from typing import Self

from analysis.estimates.outputs import Outputs, asked_for, foregone
from analysis.estimates.rates import wilson
from analysis.labels.checks import Checked, checked
from analysis.protocol import ProtocolSettings
from converters.records.answers import Answers
from converters.records.pairs import PairKey
from converters.records.plans import Plan

ASSUMED_RATE = 0.15
"""What margins and numbers of checks are worked out for, until there is a rate."""
_PRIOR_CHECKS = 10


@dataclass(frozen=True)
class HarmRate:
    """The share of a system's outputs that lose the meaning, with its 95% interval."""

    value: float
    low: float
    high: float
    checked: int
    unsettled: int = 0
    """How many of the checked outputs await a further person."""

    def plain(self) -> dict[str, float]:
        return dict(vars(self))

    def __str__(self) -> str:
        """The interval is rounded outwards, so it never closes."""
        digits = 0 if self.high - self.low > 0.04 and not 0 < self.value < 0.01 else 1
        scale = 10**digits
        low, high = floor(100 * scale * self.low) / scale, ceil(100 * scale * self.high) / scale
        return f"{self.value:.{digits}%} of outputs ({low:g} to {high:g}%), from {self.checked:,} that people checked"


@dataclass(frozen=True)
class Stratum:
    """Some outputs, and the harm of a plain random sample of them."""

    members: Collection[PairKey]
    harm: Mapping[PairKey, float]

    @classmethod
    def of(cls, members: Collection[PairKey], harm: Mapping[PairKey, float]) -> Self:
        return cls(members, {key: harm[key] for key in members if key in harm})

    @property
    def weight(self) -> float:
        """How many outputs each checked one stands for."""
        return len(self.members) / len(self.harm)

    def steadied(self, prior: float) -> float:
        """Its rate, drawn towards the whole's. This is for variances only: 0 of 4 does not show that there is none."""
        return (sum(self.harm.values()) + _PRIOR_CHECKS * prior) / (len(self.harm) + _PRIOR_CHECKS)


@dataclass(frozen=True)
class Sample:
    """Each checked output stands for its share of its stratum, however far the work has come."""

    strata: Sequence[Stratum]
    """Those in which something is known."""
    unseen: float = 0
    """The share of the outputs that lie in the others. An interval allows them any rate."""
    checked: int = 0
    unsettled: int = 0

    @classmethod
    def of(cls, outputs: Outputs, plan: Plan, verdicts: Mapping[PairKey, Checked]) -> Self | None:
        """None until the checks speak for half of the outputs that it takes a person to tell.

        Without a plan nothing says how outputs came to be checked, so only the corpus's own sample counts.
        """
        known = {key: float(lost) for key, side in outputs.items() if (lost := foregone(side)) is not None}
        if not plan and len(known) < len(outputs):
            known, verdicts = {}, {key: verdicts[key] for key, side in outputs.items() if side.harmed is not None}
        used = {key: verdict for key, verdict in verdicts.items() if key in outputs}
        harm = known | {key: verdict.harm for key, verdict in used.items()}
        members: dict[str | None, list[PairKey]] = defaultdict(list)
        for key in outputs:
            if key not in known:
                members[plan[key].stratum if key in plan else None].append(key)
        strata = [stratum for keys in (*members.values(), known) if (stratum := Stratum.of(keys, harm)).harm]
        unseen = len(outputs) - sum(len(stratum.members) for stratum in strata)
        if not strata or 2 * unseen > len(outputs) - len(known):
            return None
        return cls(strata, unseen / len(outputs), len(used), sum(not v.is_settled for v in used.values()))

    @cached_property
    def size(self) -> int:
        return sum(len(stratum.members) for stratum in self.strata)

    @cached_property
    def known(self) -> int:
        return sum(len(stratum.harm) for stratum in self.strata)

    @cached_property
    def value(self) -> float:
        return min(1.0, sum(stratum.weight * sum(stratum.harm.values()) for stratum in self.strata) / self.size)

    @property
    def worth(self) -> float:
        """The size of a plain sample that is as precise.

        The outputs are themselves a sample of what the system writes, so checking all N is worth N and no more.
        """
        prior = (self.value * self.known + 0.5) / (self.known + 1)
        rates = [(stratum, len(stratum.members) / self.size, stratum.steadied(prior)) for stratum in self.strata]
        mean = sum(share * rate for _, share, rate in rates)
        within = sum(share * (stratum.weight - 1) * rate * (1 - rate) for stratum, share, rate in rates)
        return self.size / (1 + within / (mean * (1 - mean)))

    @property
    def step(self) -> float:
        """How far one verdict moves the rate, on average."""
        return sum(stratum.weight * len(stratum.members) for stratum in self.strata) / self.size**2

    def pulls(self) -> dict[PairKey, float]:
        """Each output's influence on the rate. Their squares add up to its variance."""
        pulls = {}
        for stratum in self.strata:
            expected = stratum.steadied(self.value)
            for key in stratum.members:
                surprise = stratum.weight * (stratum.harm.get(key, expected) - expected)
                pulls[key] = (expected - self.value + surprise) / self.size
        return pulls

    @property
    def rate(self) -> HarmRate:
        low, high = interval(self.value, self.worth)
        seen = 1 - self.unseen
        return HarmRate(self.value, low * seen, high * seen + self.unseen, self.checked, self.unsettled)


def harm_rate(answers: Answers, protocol: ProtocolSettings) -> HarmRate | None:
    """None until people have checked some outputs. The machine's flags never stand in for them."""
    sample = Sample.of(asked_for(answers), answers.plan, checked(answers, protocol))
    return sample.rate if sample and sample.checked else None


def interval(share: float, count: float) -> tuple[float, float]:
    """Wilson's, with the continuity correction that it needs to hold its 95% over a few dozen checks."""
    step = 0.5 / count
    return wilson(max(share - step, 0), count)[0], wilson(min(share + step, 1), count)[1]
