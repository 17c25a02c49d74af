"""What a judge is, and how one is chosen. Importing this loads no model library."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, Self

from converters.records.base import Record

DEFAULT_JUDGE = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0"
NO_JUDGE = "none"


class Claim(NamedTuple):
    source: str
    text: str


class Judge(Protocol):
    def doubts(self, claims: Sequence[Claim]) -> list[float | None]:
        """For each claim, the probability that its text says what its source does not support.

        None where it could not be judged. Turned round, a claim tells what was lost.
        """


class JudgeOptions(Record):
    name: str = DEFAULT_JUDGE
    device: str = "auto"

    @classmethod
    def named(cls, name: str | None, device: str = "auto") -> Self | None:
        """A folder is made absolute, because workers may run in other folders."""
        name = str(Path(name).resolve()) if name and Path(name).is_dir() else name
        return None if name == NO_JUDGE else cls(name=name or DEFAULT_JUDGE, device=device)

    @property
    def kind(self) -> str:
        return "entailment"

    def check(self) -> None:
        """Refuse a model that cannot judge, before any work."""
        from ml_backend.judges.entailment import entailment_label

        entailment_label(self.name)


def _entailment(options: JudgeOptions) -> Judge:
    from ml_backend.judges.entailment import Entailment

    return Entailment(options.name, options.device)


JUDGES: dict[str, Callable[[JudgeOptions], Judge]] = {"entailment": _entailment}
