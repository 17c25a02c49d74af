"""Which of two systems harms less: a paired test over the sources that both were given."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Literal

from analysis.estimates.harm import ASSUMED_RATE, HarmRate, Sample, Stratum
from analysis.estimates.outputs import Outputs, foregone, is_same
from analysis.estimates.rates import Z
from analysis.labels.checks import checked
from analysis.labels.faults import Basis
from analysis.protocol import ProtocolSettings
from converters.records.answers import Answers
from converters.records.pairs import PairKey

WORTH_TELLING = 0.05
"""The difference for which more checks are reckoned, where there is no sign of a larger one."""
_Z_POWER = 0.84
"""For four chances in five of a verdict."""


@dataclass(frozen=True)
class Contrast:
    """B's share of harmed outputs less A's. An output that both wrote is no difference, whoever judged it."""

    basis: Basis
    value: float
    error: float
    slack: float
    """How far one verdict, and the outputs in strata with no check yet, could move it."""
    pairs: float
    """How many changed outputs it rests on, for each system."""
    changed: int
    changed_share: float = 0

    @property
    def interval(self) -> tuple[float, float] | None:
        """None where no output changed."""
        margin = Z * self.error + self.slack
        return (max(self.value - margin, -1), min(self.value + margin, 1)) if self.changed else None

    @property
    def better(self) -> Literal["a", "b", "unclear"]:
        low, high = self.interval or (0, 0)
        return "a" if low > 0 else "b" if high < 0 else "unclear"

    @property
    def to_tell(self) -> float:
        """The difference that `more_checks` would show. The machine's is squeezed, so it is no guide to a small one."""
        least = min(WORTH_TELLING, Z * self.error / 2) if self.basis == "people" else WORTH_TELLING
        return max(abs(self.value), least)

    @property
    def outputs_needed(self) -> int:
        """The changed outputs of each system that people must have checked to tell that difference."""
        variance = self.pairs * self.error**2
        if self.basis == "machine":  # people may find harm where it flags none
            variance = max(variance, 2 * ASSUMED_RATE * (1 - ASSUMED_RATE) * self.changed_share**2)
        return ceil(variance * ((Z + _Z_POWER) / self.to_tell) ** 2)

    @property
    def more_checks(self) -> int | None:
        """Outputs to check, in the two studies together. None where people have decided, or nothing changed."""
        if not self.changed or (self.basis == "people" and self.better != "unclear"):
            return None
        return 2 * max(1, ceil(self.outputs_needed - (self.pairs if self.basis == "people" else 0)))


@dataclass(frozen=True)
class System:
    """A study's answers, and those of its outputs whose sources the other study has too."""

    answers: Answers
    outputs: Outputs

    def sample(self, protocol: ProtocolSettings, outputs: Outputs) -> Sample | None:
        return Sample.of(outputs, self.answers.plan, checked(self.answers, protocol))

    def rate(self, protocol: ProtocolSettings) -> HarmRate | None:
        sample = self.sample(protocol, self.outputs)
        return sample.rate if sample and sample.checked else None

    def flag(self, key: PairKey) -> bool | None:
        """The machine's word on an output."""
        judgement = self.answers.judgements.get(key)
        if (lost := foregone(self.outputs[key])) is not None:
            return lost
        return judgement.is_flagged if judgement and judgement.harm is not None else None

    @property
    def judges(self) -> set[str]:
        return {found.judge or "" for found in self.answers.judgements.values() if found.harm is not None}


def by_people(a: System, b: System, pairs: Mapping[PairKey, PairKey], protocol: ProtocolSettings) -> Contrast | None:
    """None until people have checked both."""
    changed = _changed(a, b, pairs)
    if not changed:
        return Contrast("people", 0, 0, 0, 0, 0) if a.rate(protocol) or b.rate(protocol) else None
    first = a.sample(protocol, {key: a.outputs[key] for key in changed})
    second = b.sample(protocol, {key: b.outputs[key] for key in changed.values()})
    if first and second and (first.checked or second.checked):
        return _contrast("people", first, second, changed, len(pairs))
    return None


def by_machine(a: System, b: System, pairs: Mapping[PairKey, PairKey]) -> Contrast | None:
    """None unless one and the same judge has screened both."""
    if len(a.judges | b.judges) != 1:
        return None
    changed = _changed(a, b, pairs)
    if not changed:
        return Contrast("machine", 0, 0, 0, 0, 0)
    flags = {key: (a.flag(key), b.flag(other)) for key, other in changed.items()}
    judged = {key: (x, y) for key, (x, y) in flags.items() if x is not None and y is not None}
    if 2 * len(judged) < len(changed):
        return None
    first, second = (Sample([Stratum(judged, {key: both[turn] for key, both in judged.items()})]) for turn in (0, 1))
    return _contrast("machine", first, second, {key: key for key in judged}, len(pairs) - len(changed) + len(judged))


def _changed(a: System, b: System, pairs: Mapping[PairKey, PairKey]) -> dict[PairKey, PairKey]:
    return {key: other for key, other in pairs.items() if not is_same(a.outputs[key], b.outputs[other])}


def _contrast(basis: Basis, first: Sample, second: Sample, changed: Mapping[PairKey, PairKey], shared: int) -> Contrast:
    """A source that is hard for both systems pulls both rates alike, and cancels out.

    With equal weights this is McNemar's test with its continuity correction: 6 pairs to 0 decide, and 5 to 0 do not.
    Where no pair differs, the error is that of one that does, which gives the rule of three.
    """
    before, after, step = first.pulls(), second.pulls(), (first.step + second.step) / 2
    variance = sum((after.get(other, 0) - before.get(key, 0)) ** 2 for key, other in changed.items())
    share = len(changed) / shared
    return Contrast(
        basis,
        value=share * (second.value - first.value),
        error=share * max(sqrt(variance), step),
        slack=share * (step + max(first.unseen, second.unseen)),
        pairs=(first.known + second.known) / 2,
        changed=len(changed),
        changed_share=share,
    )
