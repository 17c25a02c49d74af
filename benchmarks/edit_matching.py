"""When a candidate is the edit that a person marked, and how many of the marked edits are on offer."""

import re
from collections import Counter
from functools import lru_cache

from ml_backend.candidates.ranking import MOST_CANDIDATES

SAME_FROM = 0.5


def likeness(pair: dict, marked: dict, candidate: dict) -> float:
    """Of one kind, the Jaccard overlap of their words on the worse side. Splits match within two words."""
    if marked["kind"] != candidate["kind"]:
        return 0.0
    if marked["kind"] == "split":
        ours, theirs = (_words(pair["simple"], ((0, edit["simple_spans"][0][0]),)) for edit in (candidate, marked))
        return float(len(ours ^ theirs) <= 2)
    shares = []
    for side in ("complex", "simple"):
        ours, theirs = (_words(pair[side], tuple(map(tuple, edit[f"{side}_spans"]))) for edit in (candidate, marked))
        shares.append(len(ours & theirs) / len(ours | theirs) if ours or theirs else 1.0)
    return min(shares)


def scores(gold: list[dict], proposals: list[list[dict]]) -> dict:
    marked = Counter(edit["kind"] for pair in gold for edit in pair["edits"])
    suggestions = [[candidate for candidate in found if candidate["suggested"]] for found in proposals]
    offered, suggested = (sum(map(_matched, gold, lists), Counter()) for lists in (proposals, suggestions))
    return {
        "candidates_a_pair": round(sum(map(len, proposals)) / len(gold), 2),
        "recall": round(offered.total() / marked.total(), 3),
        "recall_by_kind": {kind: round(offered[kind] / count, 3) for kind, count in sorted(marked.items())},
        "suggested_f1": round(2 * suggested.total() / (sum(map(len, suggestions)) + marked.total()), 3),
    }


def _matched(pair: dict, candidates: list[dict]) -> Counter:
    """The kinds of the marked edits that have a candidate to themselves. The likest two are paired first."""
    links = [
        (likeness(pair, edit, candidate), e, c)
        for e, edit in enumerate(pair["edits"])
        for c, candidate in enumerate(candidates[:MOST_CANDIDATES])
    ]
    partner: dict[int, int] = {}
    for strength, e, c in sorted(links, reverse=True):
        if strength >= SAME_FROM and e not in partner and c not in partner.values():
            partner[e] = c
    return Counter(pair["edits"][e]["kind"] for e in partner)


@lru_cache(maxsize=2**14)
def _words(text: str, spans: tuple[tuple[int, int], ...]) -> frozenset[int]:
    """Where the words that the spans touch begin."""
    found = re.finditer(r"\w+", text)
    return frozenset(w.start() for w in found if any(w.start() < end and start < w.end() for start, end in spans))
