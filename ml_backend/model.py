"""The backend as a label-studio-ml model, for teams that run that SDK (1.0.9, or 2.x).

It takes each option from a variable such as KNOWNS_MODEL. KNOWNS_PPDB has paths, parted as in PATH.
"""

import os
from functools import cache
from typing import Any

from label_studio_ml.model import LabelStudioMLBase

from ml_backend.explainer import Explainer
from ml_backend.options import Options
from ml_backend.server.preparer import Preparer, in_project, preparer_from_environment

__all__ = ["KnownsModel"]


@cache
def _explainer() -> Explainer:
    given = {name: os.environ.get(f"KNOWNS_{name.upper()}") for name in Options.model_fields}
    files = [path for path in (given["ppdb"] or "").split(os.pathsep) if path]
    return Explainer(Options.model_validate({name: value for name, value in given.items() if value} | {"ppdb": files}))


@cache
def preparer() -> Preparer:
    """The SDK makes a model object for each request or project; a process's objects all share this."""
    return preparer_from_environment(_explainer())


def _close_preparer() -> None:
    if preparer.cache_info().currsize:
        preparer().close()
        preparer.cache_clear()


if hasattr(os, "register_at_fork"):
    # `gunicorn --preload` forks once the models are loaded. A thread and its connections do not survive that.
    os.register_at_fork(before=_close_preparer)


class KnownsModel(LabelStudioMLBase):
    def setup(self) -> None:
        """Called by 2.x only."""
        self.set("model_version", preparer().version)

    def predict(self, tasks: list[dict[str, Any]], *_context: Any, **_options: Any) -> list[dict[str, Any]]:
        return preparer().predict(in_project(tasks, self.label_config))
