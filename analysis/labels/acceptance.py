"""Whether an answer counts. The server and the analysis both ask here."""

from collections.abc import Iterable

from analysis.protocol import ProtocolSettings
from converters.records.answers import Annotation, Answer, Check, Rating
from converters.records.pairs import Explanation
from converters.text.rules import RULE_TYPES, Rule, parse_rule, side_words
from converters.text.words import lacking, tokens

EXCLUDED = "the annotator was excluded"


def rejection(answer: Annotation | Rating | Check, pair: Explanation | None, protocol: ProtocolSettings) -> str | None:
    """Why the answer does not count, or None if it does.

    What is not known (time, sentences) is not held against it.
    """
    if answer.is_excluded:
        return EXCLUDED
    if answer.overruled:
        return "a manager rejected it" if answer.overruled == "rejected" else None
    if isinstance(answer, Annotation) and protocol.design.acceptance == "time-and-rules":
        return _by_time_and_rules(answer, pair, protocol)
    project = answer.interface if isinstance(answer, Annotation) else "check" if isinstance(answer, Check) else "rating"
    least = protocol.least_seconds(project)
    return f"it took under {least:g} seconds" if answer.seconds is not None and answer.seconds < least else None


def counting(answers: Iterable[Answer], protocol: ProtocolSettings) -> list[Answer]:
    """Those that count, where no sentences are needed to tell: ratings and checks."""
    return [answer for answer in answers if not rejection(answer, None, protocol)]


def _by_time_and_rules(annotation: Annotation, pair: Explanation | None, protocol: ProtocolSettings) -> str | None:
    seconds, least = annotation.seconds, protocol.min_seconds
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
