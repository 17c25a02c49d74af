"""Lists of sentences that were printed into a cell or a line."""

import ast
import json
import re
import warnings
from contextlib import suppress

from converters.errors import InputError

_STRING = r"""u?'(?:[^'\\]|\\.)*+'|u?"(?:[^"\\]|\\.)*+\""""
_ITEM = rf"(?:(?:np\.str_\()?(?:{_STRING})\)??|None|nan)"
_LIST = re.compile(
    rf"""(?:array\()?\[\s*(?:{_ITEM}(?:,?\s+|,))*{_ITEM}?\s*\](?:,\s*dtype=[^)]*)?\)?  # NumPy prints no commas
       | \(\s*(?:{_ITEM},\s*)+{_ITEM}?\s*\)                                            # a tuple
    """,
    re.VERBOSE | re.DOTALL,
)
_BROKEN = re.compile(r"""\[\s*['"].*['"],?\s+['"]""", re.DOTALL)


def printed_list(text: str) -> list[object] | None:
    """The items of a list as JSON, Python or NumPy prints one. None for anything else, such as `[sic] he said`."""
    if not (text := text.strip()).startswith(("[", "(", "array(")):
        return None
    with suppress(ValueError, RecursionError):
        if isinstance(items := json.loads(text), list) and all(isinstance(item, str | None) for item in items):
            return items
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        if _LIST.fullmatch(text):
            strings = re.findall(_STRING, re.sub(r"dtype=[^)]*\)$", "", text), re.DOTALL)
            return [ast.literal_eval(string.replace("\n", "\\n")) for string in strings]
    if _BROKEN.match(text):
        raise InputError(f"{text[:40]}… starts as a list, but is cut short or has a stray quote")
    return None
