"""The sentences are model-written."""

import json

import pytest
from making import T5_SMALL, side, write_rows

import knowns as package
from converters.io.corpus import read_corpus
from converters.io.votes import write_answers
from converters.records.answers import Answers, Check

pytestmark = pytest.mark.slow

BRIDGE = "The bridge, which was constructed in 1961, does not permit heavy vehicles."
SOUND = "The bridge was built in 1961. It does not allow heavy vehicles."


@pytest.mark.parametrize(
    ("output", "faults"),
    [
        (SOUND, []),
        (SOUND.replace("1961", "1981"), ["number"]),
        (SOUND.replace("not ", ""), ["negation"]),
        (SOUND.replace("heavy", "light"), ["opposite"]),
        (SOUND.replace("1961", "1981").replace("not ", ""), ["negation", "number"]),
        (f"Here is a simpler version:\n{SOUND}", ["preamble"]),
        (SOUND + " It does not allow heavy vehicles." * 3, ["loop"]),
        (SOUND + " Experts praise its colour.", ["added-sentence"]),
        (SOUND.removesuffix(" vehicles."), ["cut-off"]),
    ],
)
def test_the_fault_goes_and_the_simplification_stays(output, faults):
    repair = package.repair(BRIDGE, output)
    assert (repair.simple, repair.original, sorted(mend.type for mend in repair.changes)) == (SOUND, output, faults)
    assert repair.status == ("repaired" if faults else "unchanged")


def test_an_edit_that_cannot_be_undone_alone_takes_the_words_around_it_and_the_split_stays():
    source = "The old mill, which stands beside the canal, has been converted into apartments."
    repair = package.repair(source, "The old mill is next to the canal. It has knocked down some apartments.")
    assert repair.simple == "The old mill is next to the canal. It has been converted into apartments."


def test_a_last_sentence_that_cannot_be_mended_goes():
    source = "The committee postponed the vote because several members were absent."
    sound = "The committee put off the vote. Several members were away."
    assert package.repair(source, f"{sound} The vote was absent.").simple == sound


@pytest.mark.parametrize(
    "output",
    [
        "Penguins dance on frozen lakes.",
        "",
        BRIDGE.replace("1961", "1981"),
        BRIDGE.replace("1961", "1981").replace(",", ""),
    ],
)
def test_where_only_the_source_would_do_the_output_is_flagged_and_left(output):
    left, fallen = package.repair(BRIDGE, output), package.repair(BRIDGE, output, fall_back=True)
    assert (left.simple, left.status, bool(left.flag)) == (output, "flagged", True)
    assert (fallen.simple, fallen.status) == (BRIDGE, "source")


def test_a_paragraph_is_mended_where_it_is_wrong():
    source = f"The town lies beside a wide river. {BRIDGE} Lorries must utilise the ferry. The crossing is free."
    sound = f"The town is next to a wide river. {SOUND} Lorries must use the ferry. The crossing is free."
    assert package.repair(source, sound.replace("not ", "") + " The mayor owns seven cats.").simple == sound


def repaired(knowns, tmp_path, rows, *options):
    corpus = write_rows(tmp_path / "outputs.csv", [("id", "complex", "simple", "reference"), *rows])
    summary = json.loads(knowns("repair", corpus, "-o", tmp_path / "out.jsonl", "--json", *options))
    return summary, [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]


def test_the_command_gives_a_corpus_preferences_lines_and_a_second_opinion(knowns, tmp_path):
    wrong, pairs = SOUND.replace("1961", "1981"), tmp_path / "preferences.jsonl"
    given = [("a", BRIDGE, wrong, SOUND), ("b", BRIDGE, SOUND, SOUND)]
    summary, rows = repaired(knowns, tmp_path, given, "--preferences", pairs, "--prompt", "Simplify: {}")
    change = {"type": "number", "reason": "“1961” became “1981”", "old": "1981", "new": "1961", "basis": "machine"}
    assert [row["changes"] for row in rows] == [[change], []]
    assert [(p.id, p.complex, p.simple, p.references) for p in read_corpus(tmp_path / "out.jsonl")] == [
        (name, BRIDGE, SOUND, (SOUND,)) for name in "ab"
    ]
    preference = {"prompt": f"Simplify: {BRIDGE}", "chosen": SOUND, "rejected": wrong, "id": "a", "basis": "machine"}
    assert json.loads(pairs.read_text()) == preference
    assert summary["prompt_lines"] == [f"Copy every number exactly. For “{BRIDGE}”, write “{SOUND}”, not “{wrong}”"]
    assert (summary["before"]["doubted"], summary["after"]["doubted"]) == (1, 0)
    assert summary["after"]["sari"] > summary["before"]["sari"]


def test_what_people_said_comes_before_the_judge(knowns, tmp_path):
    outputs = {"overturned": SOUND.replace("1961", "1981"), "confirmed": SOUND}
    sides = {s.key: s for name, text in outputs.items() for s in [side(name, complex=BRIDGE, simple=text)]}
    pointed = ((SOUND.index("allow"), SOUND.index(" heavy")),)
    checks = [Check("valid", "overturned", "a", False), Check("valid", "confirmed", "a", True, simple_spans=pointed)]
    write_answers(tmp_path / "results", Answers(sides=sides, checks=checks))
    given = [(name, BRIDGE, text, SOUND) for name, text in outputs.items()]
    _, (left, mended) = repaired(knowns, tmp_path, given, "--study", tmp_path / "results", "--second-judge", "none")
    assert (left["simple"], left["status"]) == (outputs["overturned"], "unchanged")
    assert (mended["simple"], mended["changes"][0]["basis"]) == (SOUND.replace("allow", "permit"), "people")


def test_the_lines_are_tried_on_sentences_that_they_were_not_drawn_from(knowns, tmp_path):
    places = ("school", "library", "hospital", "museum", "tower", "harbour")
    given = [(it, f"The {it} was constructed in 1961.", f"The {it} was built in 1981.", "-") for it in places]
    summary, _ = repaired(knowns, tmp_path, given, "--model", T5_SMALL, "--second-judge", "none")
    assert len(summary["prompt_lines"]) == 1 and 0 < summary["trial"]["sources"] < len(places)


def test_a_judge_cannot_vouch_for_itself_and_the_corpus_is_never_overwritten(knowns, tmp_path):
    corpus = tmp_path / "outputs.jsonl"
    corpus.write_text(json.dumps({"complex": BRIDGE, "simple": SOUND}))
    assert "other than the corpus" in knowns("repair", corpus, "-o", corpus, status=2)
    both = "--judge", "a/b", "--second-judge", "a/b"
    assert "vouch" in knowns("repair", corpus, "-o", tmp_path / "out.jsonl", *both, status=2)
