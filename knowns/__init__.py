"""Knowns finds what a text-simplification model does that it should not, and what it fails to do.

>>> knowns.analyze("my-study").findings[0]["title"]
>>> knowns.repair(source, output).simple

These names, the `knowns` command and the files that it writes are public. Everything else may change.
"""

from typing import TYPE_CHECKING, Any

from knowns.namesakes import load_ours

if TYPE_CHECKING:
    from converters.errors import KnownsError
    from knowns.api import Repair, Results, analyze, repair

__all__ = ["KnownsError", "Repair", "Results", "analyze", "repair"]

load_ours()


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `knowns --help` answers at once."""
    if name not in __all__:
        raise AttributeError(f"module 'knowns' has no attribute {name!r}")
    from knowns import api

    return getattr(api, name)
