"""How a grade, an operation and control ratios reach a guided simplifier. Kept in the model's folder."""

from pathlib import Path
from typing import Literal, Self

from converters.io.files import read_json, write_json
from converters.records.base import Stored
from converters.records.checking import checking
from converters.records.pairs import Pair
from converters.text.operations import Operation

Place = Literal["nowhere", "tokens", "encoder", "decoder", "both"]

PLACES: dict[str, tuple[Place, Place]] = {
    "none": ("nowhere", "nowhere"),
    "tokens": ("tokens", "tokens"),
    "encoder": ("encoder", "encoder"),
    "decoder": ("decoder", "decoder"),
    "both": ("both", "both"),
    "mixed": ("encoder", "decoder"),
    "controls": ("tokens", "tokens"),
}
"""For each kind of guidance, where the grade goes and where the operation goes."""

_FILE = "guidance.json"


class Guidance(Stored):
    """`grade`, `operation` and `controls` are what the model is asked for where a pair does not say."""

    kind: str
    prompt: str
    grades: tuple[str, ...] = ()
    operations: tuple[Operation, ...] = ()
    grade: str | None = None
    operation: Operation | None = None
    controls: str | None = None

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        if not (folder / _FILE).is_file():
            return None
        with checking(folder / _FILE):
            return cls.model_validate(read_json(folder / _FILE))

    def write(self, folder: Path) -> None:
        write_json(folder / _FILE, self.plain())

    @property
    def vocabulary(self) -> list[str]:
        """A token for each label. Its embedding is also the label's vector: a one-hot vector, projected."""
        if self.kind == "none":
            return []
        return [f"<grade_{grade}>" for grade in self.grades] + [f"<{operation}>" for operation in self.operations]

    def labels(self, pair: Pair, place: Place) -> list[str]:
        """The tokens of the pair's labels that enter at `place`.

        A label not met in training gives way to the default.
        """
        grade = pair.grade if pair.grade in self.grades else self.grade
        operation = pair.operation if pair.operation in self.operations else self.operation
        labels = zip((grade and f"<grade_{grade}>", operation and f"<{operation}>"), PLACES[self.kind], strict=True)
        return [label for label, at in labels if label and (at == place or (at == "both" and place != "tokens"))]
