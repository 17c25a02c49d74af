"""Living beside an analyst's own `analysis.py` or `converters.py`, which Python finds before our packages."""

import pkgutil
import sys
from contextlib import suppress
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

_NAMES = ("converters", "analysis")
_HOME = Path(__file__).parents[1]


def load_ours() -> None:
    """Where either name is taken, import the whole of our two packages under it, and then give it back."""
    found = (getattr(sys.modules.get(name), "__spec__", None) or PathFinder.find_spec(name) for name in _NAMES)
    if all(spec is None or Path(spec.origin or "").parents[1:2] == (_HOME,) for spec in found):
        return
    theirs = {name: sys.modules.pop(name) for name in _NAMES if name in sys.modules}
    try:
        for name in _NAMES:
            spec = PathFinder.find_spec(name, [str(_HOME)])
            assert spec and spec.loader
            sys.modules[name] = package = module_from_spec(spec)
            spec.loader.exec_module(package)
            for child in pkgutil.walk_packages(package.__path__, f"{name}."):
                with suppress(ModuleNotFoundError):  # it needs an extra that is not installed
                    import_module(child.name)
    finally:
        for name in _NAMES:
            sys.modules.pop(name, None)
        sys.modules.update(theirs)
