"""People's verdict on whether an output kept the meaning, and how many people it takes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from analysis.labels.acceptance import counting
from analysis.protocol import ProtocolSettings
from converters.records.answers import Answers, Check, latest
from converters.records.pairs import PairKey
from converters.text.words import Span


@dataclass(frozen=True, slots=True)
class Checked:
    """What people have said of one output so far, and the words that they pointed at.

    A verdict from a corpus's `harmed` column has no voters.
    """

    harm: float
    """1 if most said that the meaning was lost, 0 if most said that it was kept, and a half on a tie."""
    votes: int = 0
    voters: int = 0
    is_settled: bool = True
    complex_spans: tuple[Span, ...] = ()
    simple_spans: tuple[Span, ...] = ()

    @property
    def harmed(self) -> bool:
        """On a tie the words that somebody pointed at stay in view."""
        return self.harm > 0


def people_needed(harmed: Sequence[bool], protocol: ProtocolSettings) -> int:
    """How many counting answers a pair needs in all, given those that it has.

    The verdict is that of a majority of `annotators`, and nobody is asked who could not change it. Of three,
    `[]`, `[True]` and `[False, False]` need 2, and `[True, False]` needs 3.
    """
    lead = max(sum(harmed), len(harmed) - sum(harmed))
    further = min(protocol.annotators // 2 + 1 - lead, protocol.annotators - len(harmed))
    return len(harmed) + max(further, 0)


def checked(answers: Answers, protocol: ProtocolSettings) -> dict[PairKey, Checked]:
    """A verdict for each pair with a counting check, and else for each that the corpus gives one.

    One check is enough to begin with: people differ most over harmed outputs, so waiting would hide those.
    """
    given = {side.pair_key: Checked(float(side.harmed)) for side in answers.sides.values() if side.harmed is not None}
    by_pair: dict[PairKey, list[Check]] = defaultdict(list)
    for check in counting(latest(answers.checks), protocol):
        by_pair[check.split, check.pair].append(check)
    return given | {key: _verdict(checks, protocol) for key, checks in by_pair.items()}


def _verdict(checks: Sequence[Check], protocol: ProtocolSettings) -> Checked:
    against = [check for check in checks if check.harmed]
    lead = 2 * len(against) - len(checks)
    pointed = against if lead >= 0 else []
    return Checked(
        harm=0.5 if lead == 0 else float(lead > 0),
        votes=len(against),
        voters=len(checks),
        is_settled=people_needed([check.harmed for check in checks], protocol) == len(checks),
        complex_spans=tuple(sorted({span for check in pointed for span in check.complex_spans})),
        simple_spans=tuple(sorted({span for check in pointed for span in check.simple_spans})),
    )
