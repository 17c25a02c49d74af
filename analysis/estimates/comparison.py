"""What a second model version fixed, kept and newly broke."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from analysis.estimates.unknowns import UNKNOWNS, Analysis, Outcome, analyse
from analysis.protocol import ProtocolSettings
from converters.errors import InputError
from converters.records.answers import Answers

Change = Literal["fixed", "kept", "broke"]


@dataclass(frozen=True)
class Difference:
    """`what` is `failure`, with no rule, or a class of unknowns."""

    split: str
    pair: str
    what: str
    rule: str
    change: Change
    harmful: bool = False


@dataclass(frozen=True)
class Comparison:
    pairs: int
    judged: int
    left_out: int
    """Pairs that are complete in only one of the studies."""
    is_draft: bool
    differences: list[Difference]


def compare(
    first: Answers, second: Answers, protocol: ProtocolSettings, drafts: tuple[bool, bool] = (False, False)
) -> Comparison:
    """Both are judged by the first's protocol and metric thresholds: a better model must not raise its own bar."""
    before = analyse(first, protocol, draft=drafts[0])
    after = analyse(second, protocol, draft=drafts[1], thresholds=before.failures.thresholds)
    old, new = _by_sentence(before), _by_sentence(after)
    shared = [(old[key], new[key]) for key in old if key in new]
    if not shared:
        raise InputError("The two studies have no sentence that is complete in both.")
    return Comparison(
        pairs=len(shared),
        judged=sum(a.failed is not None and b.failed is not None for a, b in shared),
        left_out=len(old) + len(new) - 2 * len(shared),
        is_draft=before.is_draft or after.is_draft,
        differences=[difference for a, b in shared for difference in _differences(a, b)],
    )


def _by_sentence(analysis: Analysis) -> dict[tuple[str, str, int], Outcome]:
    """Ids may differ between studies. A sentence that occurs twice is matched by its turn."""
    found: dict[tuple[str, str, int], Outcome] = {}
    for outcome in analysis.outcomes:
        name, turn = (outcome.key[0], outcome.side.complex if outcome.side else outcome.key[1]), 0
        while (*name, turn) in found:
            turn += 1
        found[*name, turn] = outcome
    return found


def _differences(before: Outcome, after: Outcome) -> Iterator[Difference]:
    def change(was: bool, is_now: bool) -> Change:
        return "kept" if was and is_now else "fixed" if was else "broke"

    if before.failed is not None and after.failed is not None and (before.failed or after.failed):
        yield Difference(*before.key, "failure", "", change(before.failed, after.failed))
    old, new = ({(f.rule_class, f.rule): f for f in o.classed() if f.rule_class in UNKNOWNS} for o in (before, after))
    for key, found in (old | new).items():
        yield Difference(*before.key, *key, change(key in old, key in new), found.voted.harmful)
