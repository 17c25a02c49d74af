import json
from itertools import combinations

import pytest
from making import ROOT, shared

from converters.records.pairs import Pair, Relevance, Saliency
from converters.text.words import lacking, overlaps
from ml_backend.candidates import thesis
from ml_backend.explainer import Explainer
from ml_backend.options import Options
from ml_backend.ppdb.index import Index

pytestmark = pytest.mark.slow

MECCA = "Jeddah is the principal gateway to Mecca, which attracts numerous pilgrims."


@pytest.fixture(scope="module")
def explainer():
    return Explainer(Options())


def candidates(explainer, complex_text, simple_text):
    [found] = explainer.explain([Pair(id="1", complex=complex_text, simple=simple_text)])
    assert found.problem is None
    return found.candidates


@pytest.mark.parametrize(
    ("complex_text", "simple_text", "kind", "rule", "pattern"),
    [
        ("We purchased it.", "We bought it.", "substitute", "purchased → bought", "[VB,1] → [VB,2]"),
        ("It is a famous old town.", "It is a famous town.", "delete", "old → ∅", "[JJ,1] → ∅"),
        ("He left the town.", "He left the small town.", "insert", "∅ → small", "∅ → [JJ,1]"),
        ("He has left the town.", "He has never left the town.", "insert", "∅ → never", "∅ → not"),
        (
            "The school opened in 1990.",
            "In 1990 the school opened.",
            "move",
            "[X,1] in 1990 → in 1990 [X,1]",
            "[X,1] [PP,2] → [PP,2] [X,1]",
        ),
        (
            "She sold the house, which stood near the river.",
            "She sold the house.",
            "delete",
            "which [VP,1] → ∅",
            "[SBAR,1] → ∅",
        ),
        (
            "We met Ann, who sings well.",
            "We met Ann. She sings well.",
            "split",
            *["[NP,1] , who [VP,2] → [NP,1] . she [VP,2]"] * 2,
        ),
    ],
)
def test_each_kind_of_edit(explainer, complex_text, simple_text, kind, rule, pattern):
    assert (kind, rule, pattern) in [
        (c.kind, c.rule, c.pattern) for c in candidates(explainer, complex_text, simple_text) if c.suggested
    ]


def test_the_same_edit_reads_the_same_whatever_else_changed(explainer):
    output = "Jeddah is the main gateway to Mecca. It attracts numerous pilgrims."
    reference = "Jeddah is the main door to Mecca. It draws many people."
    really, should = explainer.sides(
        [Pair(id="1", complex=MECCA, simple=output, references=(reference, output, MECCA))], "valid"
    )[0]
    shared = {"principal → main", "[NP,1] , which [VP,2] → [NP,1] . it [VP,2]"}
    for side in (really, should):
        assert {c.rule: c.support for c in side.candidates if c.rule in shared} == dict.fromkeys(shared, 2)
    assert set(should.other_human_rules) == {c.rule for c in really.candidates if c.suggested}


@pytest.mark.parametrize(
    "simple",
    [
        "Many people go to Mecca. They travel by way of Jeddah, its main port.",
        "No.",
        "?!",
        "→ ∅ [NP,1] $",
        "pilgrims " * 200,
    ],
)
def test_candidates_are_few_grouped_and_the_suggested_do_not_overlap(explainer, simple):
    found = candidates(explainer, MECCA, simple)
    assert 0 < len(found) <= 15
    assert [c.group for c in found] == sorted(c.group for c in found)
    for first, second in combinations([c for c in found if c.suggested], 2):
        assert not (
            overlaps(first.complex_spans, second.complex_spans) or overlaps(first.simple_spans, second.simple_spans)
        )
        assert first.group != second.group


@pytest.fixture
def rule_file(tmp_path):
    rules = [
        ("principal", "main", 3),
        ("the principal", "the main", 6),
        ("gateway", "main", 2),
        ("[DT,1] principal [NN,2]", "[DT,1] main [NN,2]", 5),
        ("[NP/NN,1] gateway", "[NP/NN,1] main", 4.9),
        ("the principal [NP\\JJ,1]", "the main [NP\\JJ,1]", 4.8),
        ("[VP/NP,1] the principal", "[VP/NP,1] the main", 4.7),
        ("principal reason [PP,1]", "main reason [PP,1]", 7),
        ("principal [UH,1]", "main [UH,1]", 9),
        *(
            (f"principal [{label},1]", f"main [{label},1]", score)
            for label, score in (("VP", 4), ("NP", 3), ("PP", 2), ("S", 1))
        ),
    ]
    (tmp_path / "mine.tsv").write_text("".join(f"{old}\t{new}\t{score}\n" for old, new, score in rules))
    return tmp_path / "mine.tsv"


def test_only_rules_that_really_apply_are_offered_and_near_copies_fold(rule_file):
    found = candidates(Explainer(Options(ppdb=[rule_file])), MECCA, MECCA.replace("principal", "main"))
    assert [(c.rule, c.rule_file, c.group, c.suggested, c.slots) for c in found if c.origin == "ppdb"] == [
        ("principal → main", "mine.tsv", 0, True, ()),
        ("[DT,1] principal [NN,2] → [DT,1] main [NN,2]", "mine.tsv", 0, False, ("the", "gateway")),
    ]


def test_the_thesiss_recipe(parser, rule_file):
    old, new = parser.parse([MECCA, MECCA.replace("principal", "main")])
    assert [c.rule.partition(" →")[0] for c in thesis.propose(old, new, (), [Index(rule_file)])] == [
        "principal",
        "principal reason [PP,1]",  # its other word is not in the sentence: the recipe does not look
        "[DT,1] principal [NN,2]",
        "the principal [NP\\JJ,1]",
        "[VP/NP,1] the principal",
        "principal [VP,1]",
    ]
    table = [Saliency(word="main", span=(14, 18), ranked=[Relevance(word="gateway", span=(24, 31), score=1)])]
    assert [c.rule for c in thesis.propose(old, new, table, [Index(rule_file)])] == [
        "gateway → main",
        "[NP/NN,1] gateway → [NP/NN,1] main",
    ]


@pytest.mark.parametrize(
    ("complex_text", "simple_text"),
    [
        ("The bridge opened in 1961.", "The bridge opened in 1981."),
        ("Precipitation remained negligible throughout.", "Hardly any rain fell."),
        (" and ".join(f"red{n} stays{n}" for n in range(30)), " and ".join(f"blue{n} stays{n}" for n in range(30))),
    ],
)
def test_every_changed_word_is_in_a_suggested_edit_and_no_word_is_in_two(explainer, complex_text, simple_text):
    found = candidates(explainer, complex_text, simple_text)
    suggested = [c for c in found if c.suggested and c.kind != "split"]
    for text, other, name in (
        (complex_text, simple_text, "complex_spans"),
        (simple_text, complex_text, "simple_spans"),
    ):
        assert {sum(overlaps([w.span], getattr(c, name)) for c in suggested) for w in lacking(text, other)} == {1}
    assert len(found) <= 15


def test_a_changed_number_is_one_substitution(explainer):
    found = candidates(explainer, "The bridge opened in 1961 to cars.", "The bridge opened in 1981 to cars.")
    assert [c.rule for c in found if c.suggested] == ["1961 → 1981"]


def test_an_output_in_lower_case_has_the_same_choices(explainer):
    output = "Jeddah is the main gateway to Medina. It attracts many pilgrims."
    usual, lowered = (
        [(c.rule, c.pattern) for c in candidates(explainer, MECCA, t) if c.suggested] for t in (output, output.lower())
    )
    assert lowered == usual


@pytest.mark.parametrize(("name", "floor"), [("edits", 0.85), ("salsa", 0.58)])
def test_the_choices_hold_most_edits_that_people_marked(explainer, monkeypatch, name, floor):
    """The ranker was fitted to these pairs, so this guards against a fall; `benchmarks/candidates.py` measures."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from edit_matching import scores

    gold = [json.loads(line) for line in shared(f"gold/{name}.jsonl").read_text().splitlines()][::11]
    found = explainer.explain([Pair(id=row["id"], complex=row["complex"], simple=row["simple"]) for row in gold])
    assert scores(gold, [[c.plain() for c in pair.candidates] for pair in found])["recall"] >= floor
