"""Penn Treebank phrases projected from spaCy's dependency parse, for when benepar is not there."""

from collections.abc import Iterator
from typing import Any

from ml_backend.syntax.tree import Bracket

Token = Any

_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_AUXILIARIES = {"aux", "auxpass"}
_INSIDE_NOUN_PHRASE = {"compound", "amod", "nummod", "nmod", "det", "predet", "quantmod", "case", "preconj"}
_ARGUMENTS = _SUBJECTS | {"dobj", "pobj", "attr", "appos", "npadvmod"}
_AFTER_NOUN = {"prep", "relcl", "acl", "appos", "advcl", "amod", "advmod", "npadvmod", "ccomp"}
_CLOSERS = {'"', "”", "''", ")", "]"}


def project(doc: Any) -> tuple[Bracket, ...]:
    """The phrases of every sentence, outer ones first. A phrase that would cross another is dropped."""
    proposed = dict.fromkeys(bracket for token in doc for bracket in _phrases(token) if bracket.start < bracket.end)
    kept: list[Bracket] = []
    for bracket in sorted(proposed, key=lambda b: (b.start, -b.end)):
        if not any(other.start < bracket.start < other.end < bracket.end for other in kept):
            kept.append(bracket)
    return tuple(kept)


def _phrases(head: Token) -> Iterator[Bracket]:
    start, end = _extent(head)
    relation, is_alone = head.dep_, end - start == 1
    if head.is_punct or relation in {"cc", "mark", "neg", *_AUXILIARIES}:
        return
    if _is_clause(head):
        yield from _clause(head, start, end)
    elif relation == "prt":  # gave *up*
        yield Bracket(start, end, "PRT")
    elif head.tag_.startswith("W") and relation not in _INSIDE_NOUN_PHRASE | {"poss"}:  # the man *who* left
        yield Bracket(start, end, "WHADVP" if head.tag_ == "WRB" else "WHNP")
    elif relation in ("prep", "agent") or head.tag_ in ("IN", "TO"):  # *in the house*
        if not (is_alone and relation != "prep"):
            yield from _coordinated(head, start, end, "WHPP" if head.doc[end - 1].tag_.startswith("W") else "PP")
    elif _role(head) in _INSIDE_NOUN_PHRASE:  # a *very large* house; *more than 20* people; no phrase for a *big* house
        if not is_alone and relation != "conj" and (label := {"amod": "ADJP", "nummod": "QP"}.get(relation)):
            yield Bracket(start, end, label)
    elif head.tag_.startswith("JJ") and _role(head) not in _ARGUMENTS:  # it is *hard to see*
        if not (is_alone and relation in ("conj", "advmod")):
            yield Bracket(start, end, "ADJP")
    elif head.tag_.startswith("RB"):  # she ran *very fast*
        if not is_alone or _is_clause(head.head):
            yield Bracket(start, end, "ADVP")
    elif head.tag_ == "UH":
        yield Bracket(start, end, "INTJ")
    else:
        yield from _noun_phrase(head, start, end)


def _extent(head: Token) -> tuple[int, int]:
    """The subtree, without punctuation at its edges unless it is a whole sentence."""
    start, end = head.left_edge.i, head.right_edge.i + 1
    if head.dep_ == "ROOT":
        return start, end
    while start < head.i and head.doc[start].text in ",;:":
        start += 1
    return start, _without_trailing_marks(head, end, keep=_CLOSERS)


def _without_trailing_marks(head: Token, end: int, keep: set[str]) -> int:
    while end - 1 > head.i and head.doc[end - 1].is_punct and head.doc[end - 1].text not in keep | {"%"}:
        end -= 1
    return end


def _role(token: Token) -> str:
    """The relation of the first of some coordinated words."""
    while token.dep_ == "conj":
        token = token.head
    return str(token.dep_)


def _has_subject(head: Token) -> bool:
    return any(child.dep_ in _SUBJECTS for child in head.children)


def _is_clause(head: Token) -> bool:
    is_verb = head.tag_.startswith("VB") or head.tag_ == "MD"
    return _has_subject(head) or (is_verb and _role(head) not in _INSIDE_NOUN_PHRASE | {"prep"})


def _before(head: Token, relations: set[str], end: int) -> int:
    """Where the head's own words stop and its first right-hand dependent of these kinds begins."""
    starts = [child.left_edge.i for child in head.rights if child.dep_ in relations]
    return _without_trailing_marks(head, min(starts), keep=_CLOSERS) if starts else end


def _coordinated(head: Token, start: int, end: int, label: str) -> Iterator[Bracket]:
    """*in Paris and in Rome* is a phrase, and so is *in Paris*."""
    has_partner = any(child.dep_ == "conj" for child in head.rights)
    if head.dep_ != "conj" or not has_partner:
        yield Bracket(start, end, label)
    if has_partner:
        yield Bracket(start, _before(head, {"cc", "conj"}, end), label)


def _noun_phrase(head: Token, start: int, end: int) -> Iterator[Bracket]:
    """*the house on the hill* is (NP (NP the house) (PP …)); *cats and dogs* is flat."""
    if head.dep_ == "poss" and end - start == 1:  # *her* house
        return
    if head.conjuncts and all(t.n_lefts == 0 and not _before(t, _AFTER_NOUN, 0) for t in (head, *head.conjuncts)):
        if head.dep_ != "conj":
            yield Bracket(start, end, "NP")
        return
    yield from _coordinated(head, start, end, "NP")
    opening = [child.i for child in head.rights if child.text == "("]
    yield Bracket(start, min([_before(head, _AFTER_NOUN | {"cc", "conj"}, end), *opening]), "NP")
    closing = [child.i for child in head.rights if child.text == ")"]
    if opening and closing:
        yield Bracket(opening[0], closing[0] + 1, "PRN")


def _clause(head: Token, start: int, end: int) -> Iterator[Bracket]:
    """*that she has left* is (SBAR that (S she (VP has (VP left))))."""
    partners = [child for child in head.rights if child.dep_ == "conj"]
    joins_clauses = any(map(_has_subject, partners))
    own_end = _before(head, {"cc", "conj"}, end) if partners else end
    verb_end = _without_trailing_marks(head, own_end if joins_clauses else end, keep={")"})
    opener = next((child for child in head.lefts if not child.is_punct), None)
    is_opened = opener is not None and (opener.dep_ == "mark" or any(t.tag_[:1] == "W" for t in opener.subtree))
    auxiliaries = [child for child in head.lefts if child.dep_ in _AUXILIARIES]
    has_subject = _has_subject(head)

    if head.dep_ != "ROOT" and (is_opened or (has_subject and head.dep_ in ("ccomp", "relcl"))):
        yield Bracket(start, end, "SBAR")
        start = opener.right_edge.i + 1 if opener is not None and is_opened else start
    is_infinitive = any(auxiliary.tag_ == "TO" for auxiliary in auxiliaries)
    if has_subject or (head.dep_ != "conj" and (is_infinitive or head.dep_ != "acl")):  # no S in: a book *written by*
        yield Bracket(start, end, "S")
        if joins_clauses:
            yield Bracket(start, own_end, "S")

    subject_end = max((child.right_edge.i for child in head.lefts if child.dep_ in _SUBJECTS), default=-1)
    for auxiliary in auxiliaries:
        if auxiliary.i > subject_end:
            yield Bracket(auxiliary.i, verb_end, "VP")
    if joins_clauses:
        yield Bracket(head.i, verb_end, "VP")
    else:
        yield from _coordinated(head, head.i, verb_end, "VP")
