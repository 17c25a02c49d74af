"""Two systems on the same sources: which harms less, and what the second fixed, kept and newly broke."""

from collections.abc import Mapping
from dataclasses import dataclass

from analysis.estimates import differences as by_pair
from analysis.estimates.differences import Difference, FindingChange, OutputChange
from analysis.estimates.harm import HarmRate
from analysis.estimates.levelling import levelled
from analysis.estimates.outputs import asked_for, in_order, is_same, matched
from analysis.estimates.simplicity import Simplicity
from analysis.estimates.unknowns import Analysis, analyse
from analysis.estimates.verdict import Contrast, System, by_machine, by_people
from analysis.labels.failures import find_failures
from analysis.protocol import ProtocolSettings
from converters.errors import InputError
from converters.records.answers import Answers
from converters.records.pairs import PairKey


@dataclass(frozen=True)
class Standing:
    """One system, on the sources that both were given."""

    harm_rate: HarmRate | None
    flagged: float | None
    """The share that the machine flagged, which is no rate of harm."""
    simplicity: Simplicity | None


@dataclass(frozen=True)
class Comparison:
    pairs: int
    """Those that could be measured alike in some way."""
    complete: int
    """Those of them whose rules are compared, which takes a reference."""
    judged: int
    """Those with a verdict of failure or none in both."""
    left_out: int
    same: int
    """The pairs whose two outputs are the same."""
    is_draft: bool
    differences: list[Difference]
    outputs: list[OutputChange]
    findings: list[FindingChange]
    contrast: Contrast | None
    """None where neither people nor one judge have seen both."""
    standings: tuple[Standing, Standing]


def compare(first: Answers, second: Answers, protocol: ProtocolSettings, *, draft: bool = False) -> Comparison:
    """Both are judged by the first's protocol and metric thresholds: a better model must not raise its own bar."""
    keys, other_keys = _keys(first), _keys(second)
    ours, theirs = asked_for(first), asked_for(second)
    shared = matched(ours, theirs)
    pairs = shared if ours and theirs else {key: key for key in sorted(keys & other_keys, key=in_order)}
    if not pairs:
        raise InputError("The two studies have no source in common. Give both systems the same sentences.")
    same = {key for key, other in shared.items() if is_same(ours[key], theirs[other])}
    before, after = _analyses(first, second, pairs, same, protocol, draft)

    old, new = ({outcome.key: outcome for outcome in analysis.outcomes} for analysis in (before, after))
    complete, empty = old.keys() & new.keys(), by_pair.empty(before) | by_pair.empty(after)
    was, is_now = by_pair.failed(before), by_pair.failed(after)
    judged = complete & was.keys() & is_now.keys() | empty
    differences: list[Difference] = []
    for key in sorted(complete | judged, key=in_order):
        if key in judged:
            differences += by_pair.failure_difference(key, was.get(key, False), is_now.get(key, False))
        if key in complete:
            differences += by_pair.rule_differences(old[key], new[key])

    earlier, later = by_pair.judged(before), by_pair.judged(after)
    seen = earlier.keys() & later.keys()
    changes = (OutputChange(earlier[key], later[key]) for key in sorted(seen, key=in_order))
    a = System(first, {key: ours[key] for key in shared})
    b = System(second, {key: theirs[key] for key in shared.values()})
    contrast = (by_people(a, b, shared, protocol) or by_machine(a, b, shared)) if shared else None
    compared = len(shared if contrast else complete | judged | seen or shared)
    if not compared:
        raise InputError("The two studies have no sentence that is complete in both.")
    return Comparison(
        pairs=compared,
        complete=len(complete),
        judged=len(judged),
        left_out=len(keys) + len(other_keys) - len(pairs) - compared,
        same=len(same),
        is_draft=any("draft" in (o.really_know.basis, o.should_know.basis) for k in complete for o in (old[k], new[k])),
        differences=differences,
        outputs=[change for change in changes if change.before.harmed or change.after.harmed],
        findings=by_pair.finding_changes(before, after),
        contrast=contrast,
        standings=(_standing(a, protocol), _standing(b, protocol)),
    )


def _keys(answers: Answers) -> set[PairKey]:
    """A votes table may come without its sentences."""
    return set(asked_for(answers)) or {(annotation.split, annotation.pair) for annotation in answers.annotations}


def _analyses(
    first: Answers,
    second: Answers,
    pairs: Mapping[PairKey, PairKey],
    same: set[PairKey],
    protocol: ProtocolSettings,
    draft: bool,
) -> tuple[Analysis, Analysis]:
    """Until a changed output has votes in both studies, votes can show no difference, and suggestions stand in."""
    ours, theirs = levelled(first, second, pairs, protocol)
    thresholds = find_failures(first, protocol).thresholds

    def both(draft: bool) -> tuple[Analysis, Analysis]:
        before, after = (analyse(answers, protocol, draft=draft, thresholds=thresholds) for answers in (ours, theirs))
        return before, after

    if not draft and ours.annotations and theirs.annotations:
        before, after = both(draft=False)
        voted = ({o.key for o in found.outcomes if o.really_know.basis == "votes"} for found in (before, after))
        if set.intersection(*voted) - (same if len(same) < len(pairs) else set()):
            return before, after
    return both(draft=True)


def _standing(system: System, protocol: ProtocolSettings) -> Standing:
    flags = [flag for key in system.outputs if (flag := system.flag(key)) is not None] if system.judges else []
    return Standing(
        harm_rate=system.rate(protocol),
        flagged=sum(flags) / len(flags) if flags else None,
        simplicity=Simplicity.of(list(system.outputs.values())) if system.outputs else None,
    )
