"""An output as a set of changes to its source, each of which can be made, or unmade, alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

from converters.text.words import Span
from ml_backend.candidates.alignment import Alignment
from ml_backend.candidates.covering import Changed, changed_words, covering
from ml_backend.candidates.edits import Edit
from ml_backend.candidates.ranking import Ranked
from ml_backend.syntax.tree import Parse, Stretch

_LONGEST_JOINED = 8


class Change(NamedTuple):
    """An edit with a place in both texts. A deletion's `new` is empty, and lies where the words would go back."""

    old: Stretch
    new: Stretch


@dataclass(frozen=True)
class Rewrite:
    alignment: Alignment
    changed: Changed
    parts: dict[Change, list[Change]]
    """Changes that touch are judged as one, since neither reads well without the other."""

    @classmethod
    def of(cls, alignment: Alignment) -> Self:
        ranked, changed = Ranked.of(alignment), changed_words(alignment)
        likely = [edit for edit in ranked.likely() if edit.kind not in ("move", "split")]
        edits = covering(alignment, likely, ranked, changed)
        changes = [change for change in _placed(alignment, edits) if changed.held_by(*change)]
        return cls(alignment, changed, _joined(sorted(changes)))

    @property
    def changes(self) -> list[Change]:
        return list(self.parts)

    @cached_property
    def old(self) -> Parse:
        return self.alignment.old.parse

    @cached_property
    def new(self) -> Parse:
        return self.alignment.new.parse


def place(parse: Parse, stretch: Stretch) -> Span:
    """A stretch's characters. An empty one lies just after the token before it."""
    if stretch.tokens:
        return parse.span(stretch)
    at = parse.tokens[stretch.start - 1].end if stretch.start else 0
    return at, at


def _joined(changes: Sequence[Change]) -> dict[Change, list[Change]]:
    parts: dict[Change, list[Change]] = {}
    for change in changes:
        last = next(reversed(parts), change)
        both = Change(Stretch(last.old.start, change.old.end), Stretch(last.new.start, change.new.end))
        gaps = {change.old.start - last.old.end, change.new.start - last.new.end}
        if parts and gaps <= {0, 1} and max(len(both.old.tokens), len(both.new.tokens)) <= _LONGEST_JOINED:
            parts[both] = [*parts.pop(last), change]
        else:
            parts[change] = [change]
    return parts


def _placed(alignment: Alignment, edits: Sequence[Edit]) -> list[Change]:
    """A deletion and an insertion at one place are one change."""
    changes = [_tightened(alignment, Change(edit.old, edit.new)) for edit in edits if edit.kind == "substitute"]
    links = [(Stretch(i, i + 1), Stretch(j, j + 1)) for i, j in alignment.partners[0].items()] + [*changes]
    old, new = alignment.old.parse, alignment.new.parse
    added = {e.new: _anchor(new, e.new, [(b, a) for a, b in links], len(old)) for e in edits if e.kind == "insert"}
    for dropped in (edit.old for edit in edits if edit.kind == "delete"):
        at = _anchor(old, dropped, links, len(new))
        touching = (s for s, to in added.items() if s.start <= at <= s.end and dropped.start <= to <= dropped.end)
        change = Change(dropped, filler := next(touching, Stretch(at, at)))
        changes.append(_tightened(alignment, change) if filler.tokens else change)
        added.pop(filler, None)
    return changes + [Change(Stretch(at, at), stretch) for stretch, at in added.items()]


def _tightened(alignment: Alignment, change: Change) -> Change:
    """Without the words at its ends that stay: *in 1961* as *1981* is *1961* as *1981*."""
    (a, b), (c, d) = change
    (from_old, from_new), old, new = alignment.partners, alignment.old.parse.keys, alignment.new.parse.keys
    while a < b and c < d and old[a] == new[c]:
        a, c = a + 1, c + 1
    while a < b and c < d and old[b - 1] == new[d - 1]:
        b, d = b - 1, d - 1
    while a < b and from_old.get(a, len(new)) < c:
        a += 1
    while a < b and from_old.get(b - 1, -1) >= d:
        b -= 1
    while c < d and from_new.get(c, len(old)) < a:
        c += 1
    while c < d and from_new.get(d - 1, -1) >= b:
        d -= 1
    return Change(Stretch(a, b), Stretch(c, d))


def _anchor(parse: Parse, stretch: Stretch, links: Sequence[tuple[Stretch, Stretch]], length: int) -> int:
    """Where a stretch belongs in the other text: *not* before the word that follows it, *in 1900* after the word
    before it. It goes by the side on which its head lies, unless only the other neighbour is near.
    """
    words = [link for link in links if any(parse.is_word[slice(*link[0])])]
    before = max((link for link in words if link[0].end <= stretch.start), default=None)
    after = min((link for link in words if link[0].start >= stretch.end), default=None)
    if before is None or after is None:
        return before[1].end if before else after[1].start if after else length
    heads = [parse.heads[index] for index in stretch.tokens if parse.heads[index] not in stretch.tokens]
    leans_right = bool(heads) and heads[0] >= stretch.end
    gaps = stretch.start - before[0].end, after[0].start - stretch.end
    return after[1].start if (gaps[1], not leans_right) < (gaps[0], leans_right) else before[1].end
