"""What decides an explanation. Importing this loads no model library."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator

from converters.errors import InputError
from converters.records.base import Record
from converters.records.protocols import DEFAULT_PROTOCOL, PROTOCOLS, ProtocolDesign, ProtocolName

DEFAULT_PROMPT = "simplify: {}"

Method = Literal["input-x-gradient", "gradient", "integrated-gradients", "cross-attention"]


def check_prompt(prompt: str) -> str:
    if prompt.count("{}") != 1:
        raise InputError(f"The prompt {prompt!r} needs one {{}} where the sentence goes, as in {DEFAULT_PROMPT!r}.")
    return prompt


class Options(Record):
    """With no `model` there is no saliency. With no `prompt`, a guided model's own is used, or the default."""

    model: str | None = None
    prompt: Annotated[str, AfterValidator(check_prompt)] | None = None
    method: Method = "input-x-gradient"
    ppdb: tuple[Path, ...] = ()
    protocol: ProtocolName = DEFAULT_PROTOCOL
    benepar: Path | None = None
    device: str = "auto"

    @property
    def design(self) -> ProtocolDesign:
        return PROTOCOLS[self.protocol]
