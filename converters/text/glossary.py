"""Syntactic labels in plain words, the same for annotators and in reports."""

from typing import NamedTuple


class Term(NamedTuple):
    name: str
    meaning: str
    example: str


GLOSSARY = {
    "NP": Term("noun phrase", "a person, thing or place, with the words that describe it", "the old stone bridge"),
    "VP": Term("verb phrase", "what someone does or is", "crosses the river"),
    "PP": Term("prepositional phrase", "words such as in, on or by, and what follows them", "in the morning"),
    "S": Term("clause", "words that could be a sentence of their own", "the shop was closed"),
    "SBAR": Term("side clause", "a clause that hangs on another", "because the shop was closed"),
    "ADJP": Term("describing phrase", "what something is like", "very hard to read"),
    "ADVP": Term("adverb phrase", "how, when or where", "quite often"),
    "NN": Term("noun", "a word for a person or thing", "bridge"),
    "NNP": Term("name", "the name of a person, place or thing", "Lisbon"),
    "VB": Term("verb", "a word for doing or being", "crosses"),
    "JJ": Term("adjective", "a word that describes", "old"),
    "RB": Term("adverb", "a word for how or when", "slowly"),
    "IN": Term("preposition", "a small word that links", "under"),
    "DT": Term("article", "a word that points at a noun", "the"),
    "PRP": Term("pronoun", "a word that stands for a noun", "she"),
    "CC": Term("joining word", "a word between two equal parts", "and"),
    "CD": Term("number", "a number, in figures or words", "1900"),
    "W": Term("question word", "a word that opens a question or a side clause", "which"),
    "X": Term("words", "any words at all", "…"),
}
_ANY, _PUNCTUATION = GLOSSARY["X"].name, "punctuation"
_ALIKE = {"MD": "VB", "TO": "IN", "QP": "CD", "NX": "NP", "NML": "NP", "PRT": "RB", "PDT": "DT"}


def plain_name(label: str) -> str:
    r"""`VP/NP` is the start of a verb phrase, and `VP\VB` the rest of one."""
    for mark, part in (("/", "start"), ("\\", "rest")):
        if (whole := label.partition(mark)[0]) != label and whole:
            return _ANY if plain_name(whole) == _ANY else f"{part} of {in_a_sentence(whole)}"
    if not any(map(str.isalpha, label)) or label.startswith("-"):
        return _PUNCTUATION
    label = _ALIKE.get(label, label)
    return GLOSSARY[max((known for known in GLOSSARY if label.startswith(known)), key=len, default="X")].name


def in_a_sentence(label: str) -> str:
    """The plain name with its article: "leave out *an adjective*", "move *several words*"."""
    name = plain_name(label)
    if name in (_ANY, _PUNCTUATION):
        return "several words" if name == _ANY else name
    return f"{'the' if name.startswith(('start of', 'rest of')) else 'an' if name[0] in 'aeiou' else 'a'} {name}"
