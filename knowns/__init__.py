"""Knowns finds what a text-simplification model does that it should not, and what it fails to do.

>>> results = knowns.analyze("my-study")
>>> results.tables["unknowns"].head()

These names, the `knowns` command and the files that it writes are public. Everything else may change.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from converters.errors import KnownsError
    from knowns.api import Results, analyze

__all__ = ["KnownsError", "Results", "analyze"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `knowns --help` answers at once."""
    if name not in __all__:
        raise AttributeError(f"module 'knowns' has no attribute {name!r}")
    from knowns import api

    return getattr(api, name)
