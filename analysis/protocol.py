"""The settings that decide which answers count, and what a study costs."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from converters.records.base import Record

Voting = Literal["majority", "by-word", "dawid-skene"]

_DEFAULTS = {
    "standard": {"min_seconds": 15, "voting": "majority"},
    "thesis": {"min_seconds": 90, "voting": "by-word"},
}


class ProtocolSettings(Record, extra="forbid"):
    """`thesis` is the method as published; `standard` improves on it. Each has its own defaults."""

    name: Literal["standard", "thesis"] = "standard"
    annotators: Annotated[int, Field(ge=1)] = 3
    min_seconds: Annotated[float, Field(ge=0)] = 15
    pass_mark: Annotated[float, Field(ge=0, le=1)] = 0.9
    voting: Voting = "majority"
    min_changed_share: Annotated[float, Field(ge=0, le=1)] = 0

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        return _DEFAULTS.get(str(values.get("name")), {}) | {key: v for key, v in values.items() if v is not None}

    @property
    def quorum(self) -> int:
        """How many counting answers a task needs before it is used."""
        return min(2, self.annotators)


class Budget(Record, extra="forbid"):
    """A `limit` or a `cap` of 0 is none."""

    minutes_per_task: Annotated[float, Field(gt=0)] = 3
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
