"""What the ranker knows of an edit: a row of numbers. No word of any data set is among them."""

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from rapidfuzz.distance import Indel
from wordfreq import zipf_frequency

from converters.records.pairs import KINDS
from ml_backend.candidates.alignment import Alignment, Block, Sentence, running
from ml_backend.candidates.edits import Edit, crosses, landing
from ml_backend.runtime.encoder import LAYERS, Vectors, unit
from ml_backend.syntax.tree import NOWHERE, Stretch

_TAGS = ("NNP", "NN", "VB", "JJ", "RB", "CD", "DT", "IN", "TO", "PRP", "W", "CC")
_CLASSES = len(_TAGS) + 3  # and light verbs, other words, and punctuation
_PHRASES = ("NP", "PP", "VP", "S", "SBAR", "ADJP", "ADVP")


def features(alignment: Alignment, edits: Sequence[Edit]) -> Vectors:
    """A row for each edit: its kind, each side's stretch, how the two relate, and the pair as a whole."""
    old, new = _Side(alignment, from_old=True), _Side(alignment, from_old=False)
    olds, news = [edit.old for edit in edits], [edit.new for edit in edits]
    kinds = np.eye(len(KINDS))[[KINDS.index(edit.kind) for edit in edits]]
    whole = [*old.overall, *new.overall, min(len(alignment.moved), 5) / 5]
    columns = [
        kinds,
        old.rows(olds),
        new.rows(news),
        (old.meanings(olds) * new.meanings(news)).sum(axis=-1),
        [_relation(alignment, edit, old, new) for edit in edits],
        np.tile(whole, (len(edits), 1)),
    ]
    return np.hstack(columns, dtype=np.float32)


class _Side:
    """One sentence's tokens, described once, so that a stretch's row is a few subtractions."""

    def __init__(self, alignment: Alignment, *, from_old: bool) -> None:
        mine, other = (alignment.old, alignment.new) if from_old else (alignment.new, alignment.old)
        anchored, other_anchored = alignment.partners if from_old else alignment.partners[::-1]
        self.parse, self.anchored = mine.parse, anchored
        similarity = alignment.similarity if from_old else alignment.similarity.transpose(0, 2, 1)
        other_loose = _loose(other, other_anchored)
        self.loose = _loose(mine, anchored)
        self.best = (similarity * other_loose).max(axis=2)
        """By layer, each token's likeness to its best match among the other sentence's loose words."""
        self.landings = [landing(alignment.kept, index, from_old=from_old) for index in range(len(mine.parse))]
        opposite = [other_loose[slice(*gap)].sum() for gap in self.landings]
        moved = {index for block in alignment.moved for index in block[not from_old].tokens}
        other_keys, other_lemmas = set(other.parse.keys), set(other.parse.lemmas)
        self.classes = np.eye(_CLASSES)[[_word_class(mine, index) for index in range(len(mine.parse))]]
        self.states = np.column_stack(
            [
                self.loose,
                [index in moved for index in range(len(mine.parse))],
                mine.is_content,
                [key in other_keys for key in mine.parse.keys],
                [lemma in other_lemmas for lemma in mine.parse.lemmas],
                [_frequency(key) for key in mine.parse.keys],
                np.minimum(opposite, 6) / 6,
                np.equal(opposite, 0),
                *self.best,
                similarity[1].max(axis=1),
            ]
        )
        self.sums = running(np.hstack([self.classes, self.states]))
        weights = 0.1 + 0.4 * np.array(mine.parse.is_word) + 0.5 * np.array(mine.is_content)
        self.vector_sums = running(mine.vectors.transpose(1, 0, 2) * weights[:, None, None])
        self.overall = [np.log1p(len(mine.parse)) / 4, self.loose.mean(), np.log1p(self.loose.sum()) / 3]

    def meanings(self, stretches: Sequence[Stretch]) -> Vectors:
        starts, ends = np.array(stretches).T
        return unit(self.vector_sums[ends] - self.vector_sums[starts])

    def rows(self, stretches: Sequence[Stretch]) -> Any:
        distinct = {stretch: row for row, stretch in enumerate(dict.fromkeys(stretches))}
        starts, ends = np.array(list(distinct)).T
        lengths = (ends - starts)[:, None]
        # One blank row stands for the tokens before the first and after the last.
        tokens = np.vstack([np.hstack([self.classes, self.states]), np.zeros(self.sums.shape[1])])
        rows = np.hstack(
            [
                np.log1p(lengths),
                lengths == np.array([1, 2, 3]),
                (self.sums[ends] - self.sums[starts]) / np.maximum(lengths, 1),
                tokens[starts],
                tokens[ends - 1],
                tokens[starts - 1],
                tokens[ends],
                [self._syntax(stretch) for stretch in distinct],
            ]
        )
        return (rows * (lengths > 0))[[distinct[stretch] for stretch in stretches]]

    def _syntax(self, stretch: Stretch) -> list[float]:
        parse, inside = self.parse, stretch.tokens
        roots = [i for i in inside if parse.heads[i] not in inside or parse.heads[i] == i]
        orphans = [i for i, head in enumerate(parse.heads) if head in inside and i not in inside and parse.is_word[i]]
        label = parse.phrases.get(stretch)
        relation = parse.relations[roots[0]] if roots else ""
        return [
            *(label == phrase for phrase in _PHRASES),
            len(roots) == 1,
            min(len(roots), 4) / 4,
            not orphans,
            any(self.loose[i] for i in orphans),
            any(self.loose[parse.heads[i]] for i in roots),
            relation in ("amod", "advmod", "compound"),
            relation in ("relcl", "acl", "advcl", "appos", "conj"),
            relation.startswith("nsubj"),
            relation == "ROOT",
            stretch.start == 0,
            stretch.end >= len(parse) - 1,
            any(token.text in ".!?" for token in parse.tokens[max(0, stretch.start - 1) : stretch.start]),
        ]


def _relation(alignment: Alignment, edit: Edit, old: _Side, new: _Side) -> list[float]:
    """How an edit's two stretches relate. All zeros where it has only one."""
    if NOWHERE in (edit.old, edit.new):
        return [0.0] * (17 + 2 * len(LAYERS))
    (a, b), (c, d) = edit.old, edit.new
    partners = alignment.partners[0]
    strongest = alignment.similarity[:, a:b, c:d].reshape(len(LAYERS), -1).max(axis=1)
    rivals = np.maximum(old.best[:, a:b].max(axis=1), new.best[:, c:d].max(axis=1))
    gap = old.landings[a]
    old_lemmas, new_lemmas = set(old.parse.lemmas[a:b]), set(new.parse.lemmas[c:d])
    block = Block(edit.old, edit.new)
    passed = (
        sum(alignment.weight(k) for k in alignment.kept + alignment.moved if crosses(block, k))
        if edit.kind == "move"
        else 0
    )
    return [
        *strongest.tolist(),
        *(rivals - strongest).tolist(),
        gap.start <= d and c <= gap.end,
        min(max(gap.start - d, c - gap.end, 0), 10) / 10,
        partners.get(a - 1) == c - 1 or a == c == 0,
        partners.get(b) == d,
        old.parse.keys[a] == new.parse.keys[c],
        old.parse.keys[b - 1] == new.parse.keys[d - 1],
        old.parse.tags[a][:2] == new.parse.tags[c][:2],
        old.parse.tags[b - 1][:2] == new.parse.tags[d - 1][:2],
        old.parse.relations[b - 1] == new.parse.relations[d - 1],
        any(partners.get(old.parse.heads[i]) in new.parse.heads[c:d] for i in range(a, b)),
        len(old_lemmas & new_lemmas) / len(old_lemmas | new_lemmas),
        Indel.normalized_similarity(" ".join(old.parse.keys[a:b]), " ".join(new.parse.keys[c:d])),
        abs(a / len(old.parse) - c / len(new.parse)),
        a / len(old.parse) > c / len(new.parse),
        np.log1p(passed) / 3,
        passed > b - a,
        block in alignment.moved,
    ]


def _loose(sentence: Sentence, anchored: Container[int]) -> Any:
    return np.array([is_word and index not in anchored for index, is_word in enumerate(sentence.parse.is_word)])


def _word_class(sentence: Sentence, index: int) -> int:
    tag = sentence.parse.tags[index]
    if not sentence.parse.is_word[index]:
        return len(_TAGS) + 2
    if tag.startswith(("VB", "MD")) and not sentence.is_content[index]:
        return len(_TAGS)
    return next((place for place, prefix in enumerate(_TAGS) if tag.startswith(prefix)), len(_TAGS) + 1)


@lru_cache(maxsize=2**15)
def _frequency(word: str) -> float:
    return float(zipf_frequency(word, "en")) / 8
