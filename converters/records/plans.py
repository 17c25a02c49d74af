"""Which outputs people check. It shows the judge's opinion, so none of it goes into a task's data."""

from typing import Annotated

from pydantic import Field

from converters.records.base import Record
from converters.records.pairs import PairKey, Split


class Draw(Record):
    """One output's place in a plan, and a line of `plan.jsonl`. Every output has one, chosen or not."""

    id: str
    split: Split = "test"
    stratum: str
    """Within a stratum the order is by lot, so the first few are always a plain random sample of it."""
    rank: float
    """People check the lowest first. A budget only decides where they stop."""
    chosen: bool = False
    probability: Annotated[float, Field(ge=0, le=1)] = 0
    """The chance that this output had of being chosen."""

    @property
    def pair_key(self) -> PairKey:
        return self.split, self.id


Plan = dict[PairKey, Draw]
