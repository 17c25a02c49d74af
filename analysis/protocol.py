"""The settings that decide which answers count, and what a study costs."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from converters.records.base import Record
from converters.records.protocols import DEFAULT_PROTOCOL, PROTOCOLS, ProtocolDesign, ProtocolName, Voting


class ProtocolSettings(Record, extra="forbid"):
    """A protocol by name, and the numbers that a study may set for itself."""

    name: ProtocolName = DEFAULT_PROTOCOL
    annotators: Annotated[int, Field(ge=1)] = 3
    min_seconds: Annotated[float, Field(ge=0)] = PROTOCOLS[DEFAULT_PROTOCOL].min_seconds
    min_check_seconds: Annotated[float, Field(ge=0)] = 3
    pass_mark: Annotated[float, Field(ge=0, le=1)] = 0.9
    voting: Voting = PROTOCOLS[DEFAULT_PROTOCOL].voting
    min_changed_share: Annotated[float, Field(ge=0, le=1)] = 0

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        design = PROTOCOLS.get(str(values.get("name")))
        defaults = {"min_seconds": design.min_seconds, "voting": design.voting} if design else {}
        return defaults | {key: value for key, value in values.items() if value is not None}

    @property
    def design(self) -> ProtocolDesign:
        return PROTOCOLS[self.name]

    @property
    def quorum(self) -> int:
        """How many counting answers a task needs before it is used."""
        return min(2, self.annotators)


class Budget(Record, extra="forbid"):
    """A `limit` or a `cap` of 0 is none."""

    minutes_per_task: Annotated[float, Field(gt=0)] = 3
    seconds_per_check: Annotated[float, Field(gt=0)] = 45
    hourly_wage: Annotated[float, Field(ge=0)] = 9.31
    limit: Annotated[float, Field(ge=0)] = 0
    cap: Annotated[int, Field(ge=0)] = 0

    def cost(self, annotations: int) -> float:
        """809 tasks × 3 annotations × 3 minutes ÷ 60 × 9.31 an hour is 1129.77."""
        return round(annotations * self.minutes_per_task / 60 * self.hourly_wage, 2)


class Quality(Record, extra="forbid"):
    """How the plugin keeps watch over the work."""

    known_every: Annotated[int, Field(ge=1)] = 10
    pause_after: Annotated[int, Field(ge=1)] = 3
    abandon_minutes: Annotated[float, Field(gt=0)] = 30
