"""A study's outputs, each counted once, and which of two studies' outputs answer the same source."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache

from converters.io.corpus import unusable
from converters.records.answers import Answers
from converters.records.pairs import MAX_CHARACTERS, Pair, PairKey, Side
from converters.text.words import penn, tokens

Outputs = Mapping[PairKey, Side]


def outputs(answers: Answers) -> dict[PairKey, Side]:
    """The Really-Know sides. Where one file was given as both splits, only the test split's."""
    found = {side.pair_key: side for side in answers.sides.values() if side.interface == "really-know"}

    def is_repeated(side: Side) -> bool:
        twin = found.get(("test", side.id)) if side.split == "valid" else None
        return twin is not None and (twin.complex, twin.simple) == (side.complex, side.simple)

    return {key: side for key, side in found.items() if not is_repeated(side)}


def asked_for(answers: Answers) -> dict[PairKey, Side]:
    """Those that a rate is of: a source that is empty or over the limit was never put to the system."""

    def is_refused(side: Side) -> bool:
        is_short = 0 < len(side.complex) <= MAX_CHARACTERS
        return not is_short and bool(unusable(Pair(id=side.id, complex=side.complex), takes_paragraphs=True))

    return {key: side for key, side in outputs(answers).items() if not is_refused(side)}


def foregone(side: Side) -> bool | None:
    """Whether the meaning was lost, where it takes nobody to tell: an empty output loses it, and a copy keeps it.

    The copy must be exact here, since a comma can change the meaning.
    """
    if not side.simple:
        return True
    return False if wording(side.simple) == wording(side.complex) else None


@lru_cache(maxsize=2**17)
def wording(text: str) -> str:
    """A text without what corpora differ in: case, spacing, and the spelling of quotes and brackets."""
    return " ".join(penn(token.text) for token in tokens(text))


def is_same(first: Side, second: Side) -> bool:
    return wording(first.simple) == wording(second.simple)


def matched(first: Outputs, second: Outputs) -> dict[PairKey, PairKey]:
    """For each of the first's outputs, the second's for the same source, whatever the ids, splits and order.

    Where a source has several outputs, equal ones go together, then those with one id, and then the rest in turn.
    Each split is tried by itself first.
    """
    ours, theirs = (_by_source(found) for found in (first, second))
    likenesses: list[Callable[[Side], Hashable]] = [
        lambda side: (side.pair_key, wording(side.simple)),
        lambda side: (side.split, wording(side.simple)),
        lambda side: side.pair_key,
        lambda side: wording(side.simple),
        lambda side: side.id,
        lambda side: None,
    ]
    found: dict[PairKey, PairKey] = {}
    for source in ours.keys() & theirs.keys():
        keys, others = ours[source], theirs[source]
        for likeness in likenesses if len(keys) + len(others) > 2 else likenesses[-1:]:
            waiting: dict[Hashable, list[PairKey]] = defaultdict(list)
            for other in reversed(others):
                waiting[likeness(second[other])].append(other)
            for key in keys:
                if key not in found and (partners := waiting[likeness(first[key])]):
                    found[key] = partners.pop()
                    others.remove(found[key])
    return {key: found[key] for key in first if key in found}


def _by_source(outputs: Outputs) -> dict[str, list[PairKey]]:
    found: dict[str, list[PairKey]] = defaultdict(list)
    for key in sorted(outputs, key=in_order):
        found[wording(outputs[key].complex)].append(key)
    return found


def in_order(key: PairKey) -> tuple[str, int, str]:
    """So that pair 9 comes before pair 10."""
    return key[0], len(key[1]), key[1]
