import pytest
from making import candidate, marks, region, side, ticks

from converters.records.pairs import Provenance
from converters.studio.objections import contradiction, objection, rivals
from converters.studio.results import read_rules

OFFERED = (
    candidate("big → large", complex_spans=((2, 5),), simple_spans=((2, 7),)),
    candidate("big → ∅", kind="delete", complex_spans=((2, 5),)),
    candidate("∅ → large", kind="insert", simple_spans=((2, 7),)),
    candidate("big dog [X,1] → [X,1] large dog", kind="move", group=1, complex_spans=((2, 9),)),
    candidate("[X,1] ran → ran [X,1]", kind="move", group=1, complex_spans=((10, 13),)),
)
PAIR = side(candidates=OFFERED)
REPLACED, DROPPED, ADDED, MOVED, PASSED = (found.rule for found in OFFERED)
KEPT, LOST = region("meaning", choices=["kept"]), region("meaning", choices=["lost"])
POINTED = region("changes", choices=["c2-5"])


@pytest.mark.parametrize(
    ("project", "result", "cause", "is_contradiction"),
    [
        ("really-know", ticks(REPLACED, MOVED), None, False),
        ("really-know", ticks(DROPPED, ADDED), None, False),
        ("really-know", ticks(), None, False),
        ("really-know", ticks(REPLACED, DROPPED), "more than one reading of “big”", True),
        ("should-know", ticks(MOVED, PASSED), "more than one reading", True),
        ("really-know", ticks(REPLACED, harmful=[ADDED]), "more than one reading", True),
        ("really-know", [*ticks(REPLACED), region("typed", text=["big ->"])], "more than one reading", True),
        ("really-know", ticks(REPLACED) + ticks(), "No rule applies", True),
        ("really-know", [*ticks(), region("typed", text=["a -> the"])], "No rule applies", True),
        ("really-know", [*ticks(REPLACED), region("typed", text=["a the"])], "The rule 'a the' needs", False),
        ("really-know", [], "Tick what changed", False),
        ("rating", marks(1, 2, 3), None, False),
        ("rating", marks(1, 2, 3)[1:], "Fluency has no mark", False),
        ("check", [KEPT], None, False),
        ("check", [POINTED], None, False),
        ("check", [LOST, region("whole", choices=["whole"])], None, False),
        ("check", [LOST], "Point at", False),
        ("check", [], "does not say", False),
        ("check", [KEPT, POINTED], "kept, and also pointed", True),
    ],
)
def test_what_must_be_mended(project, result, cause, is_contradiction):
    found = objection(project, PAIR, result)
    assert cause in found if cause else found is None
    assert contradiction(project, PAIR, result) == (found if is_contradiction else None)


def test_the_published_method_takes_several_rules_of_one_word():
    published = side(candidates=OFFERED, made_by=Provenance(protocol="thesis"))
    assert objection("really-know", published, ticks(REPLACED, DROPPED)) is None


def test_a_rule_with_a_second_place_is_no_rival():
    elsewhere = candidate(DROPPED, kind="delete", complex_spans=((20, 23),), group=2)
    assert rivals(side(candidates=(*OFFERED, elsewhere)))[REPLACED] == {ADDED}


def test_harmful_implies_ticked():
    [choice] = read_rules(
        [region("lexical", choices=ticks(REPLACED, harmful=[REPLACED])[0]["value"]["choices"][1:])], OFFERED
    ).choices
    assert (choice.rule, choice.harmful) == (REPLACED, True)
