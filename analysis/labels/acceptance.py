"""Whether an annotation counts."""

from analysis.protocol import ProtocolSettings
from converters.records.answers import Annotation
from converters.records.pairs import Explanation
from converters.text.rules import RULE_TYPES, Rule, parse_rule, side_words
from converters.text.words import lacking, tokens


def rejection(annotation: Annotation, pair: Explanation | None, protocol: ProtocolSettings) -> str | None:
    """Why the annotation does not count, or None if it does.

    What is not known (time, sentences) is not held against it.
    """
    if annotation.overruled:
        return "a manager rejected it" if annotation.overruled == "rejected" else None
    seconds, least = annotation.seconds, protocol.min_seconds
    if protocol.design.acceptance == "time":
        return f"it took under {least:g} seconds" if seconds is not None and seconds < least else None

    if seconds is not None and seconds <= least:
        return f"it took no more than {least:g} seconds"
    rules = [parse_rule(choice.rule) for choice in annotation.choices]
    for rule_type in RULE_TYPES:
        if not any(rule.type == rule_type for rule in rules):
            return f"it has no {rule_type} rule"
    if pair and not all(_touches_a_change(rule, pair) for rule in rules):
        return "a rule touches no changed word"
    return None


def _touches_a_change(rule: Rule, pair: Explanation) -> bool:
    """A rule that writes words must write a changed one; a rule that only drops words must drop a missing one."""
    written = side_words(rule.simple)
    words = lacking(pair.simple, pair.complex) if written else lacking(pair.complex, pair.simple)
    return not {token.key for word in words for token in tokens(word.text)}.isdisjoint(
        written or side_words(rule.complex)
    )
