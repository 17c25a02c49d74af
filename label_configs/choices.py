"""A task's candidates as the choices that annotators tick."""

from dataclasses import dataclass
from typing import Any

from converters.records.pairs import Candidate, Explanation
from converters.studio.results import HARMFUL, change_id, choice_id
from converters.text.glossary import plain_name
from converters.text.rules import RULE_TYPES, RuleSide, Slot, parse_rule, side_words
from converters.text.words import Span, literal, quote
from label_configs.interfaces import render_text

HOTKEYS = "1234567890qwertyuiop"


@dataclass(frozen=True)
class Option:
    """One rule on offer. A rule that fits two places is offered once, with both."""

    candidate: Candidate
    complex_spans: tuple[Span, ...]
    simple_spans: tuple[Span, ...]


def options(explanation: Explanation) -> list[Option]:
    """In the order shown: lexical rules, then syntactic ones."""
    by_rule: dict[str, list[Candidate]] = {}
    for candidate in sorted(explanation.candidates, key=lambda c: RULE_TYPES.index(c.type)):
        by_rule.setdefault(candidate.rule, []).append(candidate)
    return [
        Option(same[0], tuple(s for c in same for s in c.complex_spans), tuple(s for c in same for s in c.simple_spans))
        for same in by_rule.values()
    ]


def choices(explanation: Explanation, *, can_be_harmful: bool) -> dict[str, list[dict[str, Any]]]:
    """The values of the `lexical` and `syntactic` controls. Each rule is followed by its "harmful" box."""
    lists: dict[str, list[dict[str, Any]]] = {rule_type: [] for rule_type in RULE_TYPES}
    previous = None
    offered = options(explanation)
    keys = {option.candidate.rule: key for option, key in zip(offered, HOTKEYS, strict=False)}
    leaders = {candidate.group: candidate for candidate in reversed(explanation.candidates)}
    for number, option in enumerate(offered):
        candidate, key = option.candidate, keys.get(option.candidate.rule, "")
        is_alternative = previous == (candidate.type, candidate.group)
        previous = candidate.type, candidate.group
        # The best reading of the same words may stand in the other list.
        leader = leaders[candidate.group]
        instead_of = keys.get(leader.rule, "") if leader.type != candidate.type and not is_alternative else ""
        html = describe(
            explanation, candidate, number=number, key=key, is_alternative=is_alternative, instead_of=instead_of
        )
        value = choice_id(candidate.rule)
        lists[candidate.type].append({"value": value, "html": html} | ({"hotkey": key} if key else {}))
        if can_be_harmful:
            box = {"value": value + HARMFUL, "html": render_text("harmful.html")}
            lists[candidate.type].append(box | ({"hotkey": f"shift+{key}"} if key else {}))
    return lists


def change_choices(pair: Explanation, changes: list[Candidate]) -> list[dict[str, Any]]:
    """The values of a Check's `changes` control."""
    listed = []
    for number, change in enumerate(changes):
        key = HOTKEYS[number : number + 1]
        html = describe(pair, change.model_copy(update={"type": "lexical", "rule_file": None}), number=number, key=key)
        value = change_id(change.complex_spans, change.simple_spans)
        listed.append({"value": value, "html": html} | ({"hotkey": key} if key else {}))
    return listed


def describe(
    explanation: Explanation,
    candidate: Candidate,
    *,
    number: int = 0,
    key: str = "",
    is_alternative: bool = False,
    instead_of: str = "",
) -> str:
    """What a candidate says about this pair, in plain words."""
    rule = parse_rule(candidate.rule)
    covered = dict(zip(rule.slots, candidate.slots, strict=False))

    def parts(side: RuleSide) -> list[dict[str, str]]:
        return [
            {"name": plain_name(part.label), "words": covered.get(part, "")}
            if isinstance(part, Slot)
            else {"text": literal(part)}
            for part in side
        ]

    def quoted(text: str, spans: tuple[Span, ...], side: RuleSide) -> str:
        return quote(text, spans) or " ".join(map(literal, side_words(side)))

    boundary = candidate.simple_spans[0][0] if candidate.simple_spans else 0
    return render_text(
        "choice.html",
        candidate=candidate,
        old=quoted(explanation.complex, candidate.complex_spans, rule.complex),
        new=quoted(explanation.simple, candidate.simple_spans, rule.simple),
        before_split=" ".join(explanation.simple[:boundary].split()[-2:]),
        is_earlier=bool(rule.complex) and rule.complex[0] == Slot("X", 1) and rule.simple[-1:] == rule.complex[:1],
        passed=next((words for slot, words in covered.items() if slot.label == "X"), ""),
        sides=[parts(rule.complex), parts(rule.simple)],
        number=number,
        key=key,
        is_alternative=is_alternative,
        instead_of=instead_of,
    )
