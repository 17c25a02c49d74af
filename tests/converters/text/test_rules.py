import pytest
from hypothesis import given
from hypothesis import strategies as st

from converters.errors import InputError
from converters.text.rules import Rule, Slot


@pytest.mark.parametrize(
    ("text", "spelled", "rule_type"),
    [
        ("  Big   ->Large ", "big → large", "lexical"),
        ("cafe\u0301 => ", "café → ∅", "lexical"),
        ("∅ → -LRB-", "∅ → -lrb-", "lexical"),
        ("’s → is", "'s → is", "lexical"),
        ("[np,7] of [VP/NP, 3]→[VP/NP,3] 's [NP,7]", "[NP,1] of [VP/NP,2] → [VP/NP,2] 's [NP,1]", "syntactic"),
        (r"[,,2] so [VP\VB,1] -> [VP\VB,1]", r"[,,1] so [VP\VB,2] → [VP\VB,2]", "syntactic"),
        ("[1,2] → x", "[1,2] → x", "lexical"),
    ],
)
def test_one_spelling(text, spelled, rule_type):
    rule = Rule.parse(text)
    assert (str(rule), rule.type) == (spelled, rule_type)


@pytest.mark.parametrize("text", ["no arrow", "a -> b -> c", "∅ → ∅", "Same -> same"])
def test_what_cannot_be_read(text):
    with pytest.raises(InputError, match="the rule"):
        Rule.typed(text)


def test_a_typed_rule_is_cut_as_offered_ones_are():
    assert str(Rule.typed("Islam's (holy) city, isn't -> it.")) == "islam 's -lrb- holy -rrb- city , is n't → it ."


words = st.text("abÉ'-.$1", min_size=1, max_size=4)
sides = st.lists(words | st.builds(Slot, st.sampled_from(["NP", "VP/NP", r"S\NP", ","]), st.integers(1, 5)), max_size=4)


@given(sides.filter(bool), sides, st.sampled_from(["->", "=>", "→"]), st.sampled_from([" ", "  ", "\t"]))
def test_any_way_of_writing_a_rule_reads_the_same(old, new, arrow, space):
    def written(side):
        return space.join(f"[{p.label},{p.number * 3}]" if isinstance(p, Slot) else p.upper() for p in side)

    rule = Rule.of(old, new)
    assert Rule.parse(f"{written(old)} {arrow} {written(new)}") == rule == Rule.parse(str(rule))


@given(st.text(), st.text())
def test_any_words_make_a_rule_that_reads_back(old, new):
    rule = Rule.between(old, new)
    if rule.complex or rule.simple:
        assert Rule.parse(str(rule)) == rule
