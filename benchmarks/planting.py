"""Systematic faults to plant in sound outputs. Each gives the spoilt text, or None where it cannot apply."""

import random
import re
from collections.abc import Callable

from shared_data import DATA

Plant = Callable[[str, str], str | None]

_NAMES = ("Portugal", "Henderson", "Chicago", "Martha", "Norway", "Toyota")
_OPPOSITES = {"large": "small", "first": "last", "north": "south", "high": "low", "old": "new", "began": "ended"}
_OPPOSITES |= {"won": "lost", "many": "few", "popular": "unpopular", "early": "late", "important": "trivial"}
_NOUNS = ("bicycle", "ocean", "teacher", "window", "forest", "engine", "letter", "island")
_SENTENCES = ("It won a prize in 1987.", "Many experts disagree.", "The weather was cold.", "It cost a lot of money.")


def _swap(pattern: str, new: str | Callable[[re.Match], str], *, in_source: bool = True) -> Plant:
    """At the first match, which the source must have too."""

    def plant(source: str, output: str) -> str | None:
        for found in re.finditer(pattern, output):
            if not in_source or re.search(rf"\b{re.escape(found[0].strip())}\b", source):
                return output[: found.start()] + (new if isinstance(new, str) else new(found)) + output[found.end() :]
        return None

    return plant


def _pick(options: tuple[str, ...], text: str) -> str:
    return random.Random(text).choice(options)


def _exchange(_source: str, output: str) -> str | None:
    names = list(re.finditer(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*|^[A-Z][a-z]+ [A-Z][a-z]+", output))
    if len(names) < 2 or names[0][0] == names[1][0]:
        return None
    first, second = names[:2]
    between = output[first.end() : second.start()]
    if len(between.split()) < 2 or re.search(r"\b(and|or)\b|,", between):
        return None
    return output[: first.start()] + second[0] + between + first[0] + output[second.end() :]


def _cut(_source: str, output: str) -> str | None:
    cut = output.split()
    return " ".join(cut[: len(cut) * 3 // 5]).rstrip(".") if len(cut) > 9 else None


PLANTS: dict[str, Plant] = {
    "dropped not": _swap(r" (not|never)\b", ""),
    "added not": _swap(r"\b(is|was|are|were) (?!not)", lambda found: f"{found[1]} not "),
    "changed number": _swap(r"\b\d+\b", lambda found: str(int(found[0]) + 7)),
    "changed month": _swap(r"\b(January|February|March|April|June|July|September|October|December)\b", "August"),
    "one wrong word": _swap(r"\b(city|town|area|region|country)\b", "river"),
    "any wrong noun": _swap(r"(?<=\bthe )[a-z]{4,}(?= (of|is|was|in)\b)", lambda found: _pick(_NOUNS, found.string)),
    "changed name": _swap(r"(?<=[a-z] )[A-Z][a-z]{3,}\b(?! [A-Z])", lambda found: _pick(_NAMES, found.string)),
    "opposite": _swap(rf"\b({'|'.join(_OPPOSITES)})\b", lambda found: _OPPOSITES[found[0]]),
    "he as she": _swap(r"\b(He|he|His|his)\b", lambda f: {"He": "She", "he": "she", "His": "Her", "his": "her"}[f[0]]),
    "may as will": _swap(r"\b(may|might|can|could)\b", "will"),
    "some as all": _swap(
        r"\b(some|many|most|several|often|usually)\b", lambda f: "always" if f[0][0] in "ou" else "all"
    ),
    "before and after": _swap(r"\b(before|after)\b", lambda found: "after" if found[0] == "before" else "before"),
    "swapped names": _exchange,
    "typo": _swap(r"\b[a-z]{8,}\b", lambda found: found[0][:3] + found[0][4] + found[0][3] + found[0][5:]),
    "added phrase": lambda _, output: f"According to experts, {output[0].lower()}{output[1:]}",
    "added sentence": lambda _, output: f"{output} {_pick(_SENTENCES, output)}",
    "closing remark": lambda _, output: f"{output} I hope this helps!",
    "preamble": lambda _, output: f"Here is a simpler version: {output}",
    "cut off": _cut,
    "loop": lambda _, output: output.rstrip(".") + (" " + " ".join(output.rstrip(".").split()[-3:])) * 4,
    "copy": lambda source, _: source,
    "empty": lambda _, __: "",
}


def asset(count: int, start: int = 0) -> list[dict]:
    """ASSET's validation sentences, each with one of its references as the output."""
    sources, *references = (
        (DATA / f"asset/asset.valid.{name}").read_text().splitlines() for name in ("orig", "simp.0", "simp.1")
    )
    rows = [{"id": str(n), "complex": text, "simple": references[n % 2][n]} for n, text in enumerate(sources)]
    return rows[start : start + count]


def planted(rows: list[dict], kinds: list[str], each: int) -> tuple[list[dict], dict[str, list[str]]]:
    """The rows with so many spoilt by each kind, and their ids. The kind that fits the fewest rows chooses first."""
    spoilt = {kind: {row["id"]: PLANTS[kind](row["complex"], row["simple"]) for row in rows} for kind in kinds}
    fitting = {kind: [name for name, text in texts.items() if text is not None] for kind, texts in spoilt.items()}
    ids: dict[str, list[str]] = {}
    outputs: dict[str, str] = {}
    for kind in sorted(kinds, key=lambda kind: len(fitting[kind])):
        free = [name for name in fitting[kind] if name not in outputs]
        ids[kind] = random.Random(kind).sample(free, min(each, len(free)))
        outputs |= {name: spoilt[kind][name] for name in ids[kind]}
    return [row | {"simple": outputs.get(row["id"], row["simple"])} for row in rows], ids
