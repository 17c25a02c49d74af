"""The backend as a label-studio-ml model, for teams that run that SDK (1.0.9, or 2.x).

It reads KNOWNS_MODEL, KNOWNS_PROMPT, KNOWNS_METHOD, KNOWNS_PROTOCOL and KNOWNS_PPDB (paths, parted as in PATH).
"""

import os
from functools import cache
from typing import Any

from label_studio_ml.model import LabelStudioMLBase

from ml_backend.options import Options
from ml_backend.server.preparer import Preparer, in_project, preparer_from_environment

__all__ = ["KnownsModel"]


@cache
def preparer() -> Preparer:
    """The SDK makes a model object for each request or project; they all share this."""
    given = {name: os.environ.get(f"KNOWNS_{name.upper()}") for name in ("model", "prompt", "method", "protocol")}
    files = [path for path in os.environ.get("KNOWNS_PPDB", "").split(os.pathsep) if path]
    return preparer_from_environment(Options.model_validate({k: v for k, v in given.items() if v} | {"ppdb": files}))


class KnownsModel(LabelStudioMLBase):
    def setup(self) -> None:
        """Called by 2.x only."""
        self.set("model_version", preparer().version)

    def predict(self, tasks: list[dict[str, Any]], *_context: Any, **_options: Any) -> list[dict[str, Any]]:
        return preparer().predict(in_project(tasks, self.label_config))
