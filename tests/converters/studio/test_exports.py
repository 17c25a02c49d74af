import json
from dataclasses import replace

import pytest
from making import annotation, marks, read_rows, region, side, ticks

from converters.errors import InputError
from converters.io.votes import read_answers, read_votes, write_answers
from converters.records.answers import Answers, Check, Choice
from converters.studio.exports import read_exports
from label_configs.tasks import check_task, rating_task, review_task, rules_task

SIDE = side(rules=("big → large", "a → ∅"), failed=True)


def stored(number, person, result, day=1, **fields):
    return {
        "id": number,
        "completed_by": person,
        "result": result,
        "lead_time": 20,
        "updated_at": f"2026-01-0{day}T10:00:00Z",
    } | fields


@pytest.fixture
def export(tmp_path):
    def write(name, *annotations, task=None):
        path = tmp_path / f"{name}.json"
        path.write_text(
            json.dumps(
                [
                    {
                        "id": 41,
                        **(task or rules_task(SIDE)),
                        "annotations": annotations,
                        "drafts": [{"result": ticks("a → ∅")}],
                    }
                ]
            )
        )
        return path

    return write


def test_skips_and_drafts_are_no_votes_and_the_latest_counts_once(export):
    later = export("later", stored(1, {"id": 7}, ticks("big → large", harmful=["big → large", "a → ∅"]), day=2))
    earlier = export(
        "earlier", stored(1, 7, ticks("x → y")), stored(2, 8, ticks("a → ∅"), was_cancelled=True), stored(3, 9, ticks())
    )
    answers = read_exports([later, earlier, later])
    assert [(a.annotator, a.choices, a.failure) for a in answers.annotations] == [
        ("7", (Choice("big → large", harmful=True, group="0"), Choice("a → ∅", harmful=True, group="1")), True),
        ("9", (), True),
    ]
    assert answers.problems == []


def test_the_last_export_has_the_last_word_on_an_annotation(export):
    states = [
        {},
        {"knowns": {"email": "a@example.org", "overruled": "rejected"}},
        {"knowns": {"email": "a@example.org"}},
    ]
    paths = [export(str(number), stored(1, 7, ticks(), **state)) for number, state in enumerate(states)]
    assert [(a.annotator, a.overruled) for a in read_exports(paths[:2]).annotations] == [("a@example.org", "rejected")]
    assert [(a.annotator, a.overruled) for a in read_exports(paths).annotations] == [("a@example.org", None)]


def test_what_cannot_be_read_is_listed_with_its_task(export):
    result = [*ticks("big → large", "x → y"), region("typed", text=["no arrow", "Dog -> hound"]), "junk"]
    answers = read_exports([export("a", stored(1, 7, result), stored(2, 8, []))])
    assert [(choice.rule, choice.typed) for choice in answers.annotations[0].choices] == [
        ("big → large", False),
        ("dog → hound", True),
    ]
    assert len(answers.annotations) == 1
    assert all("a.json, task 41" in problem.where for problem in answers.problems)
    reasons = [problem.reason for problem in answers.problems]
    assert [
        cause in reason for cause, reason in zip(("never offered", "'no arrow'", "no vote"), reasons, strict=True)
    ] == [True] * 3


def test_selected_words_make_rules(export):
    result = [
        region("complex_words", start=6, text="dog", labels=["Change 1"]),
        region("complex_words", start=2, text="big", labels=["Change 1"]),
        region("simple_words", start=2, text="large", labels=["Change 1"]),
        region("complex_words", start=10, text="ran", labels=["Change 2"]),
        region("selected_harmful", choices=["Change 2"]),
    ]
    [found] = read_exports([export("a", stored(1, 7, result))]).annotations
    assert found.choices == (Choice("big dog → large", typed=True), Choice("ran → ∅", typed=True, harmful=True))


def test_all_four_projects_convert_and_read_back(export, tmp_path, knowns):
    paths = [
        export("rules", stored(1, 7, [region("typed", text=["dog -> hound"])])),
        export("rating", stored(2, 7, marks(5, 4, 1, "added")), stored(3, 8, marks(5, 4, 9)), task=rating_task(SIDE)),
        export(
            "review",
            stored(4, 1, [region("verdict", choices=["rejected"])]),
            task=review_task(SIDE, "dog → hound", 1, 3),
        ),
    ]
    assert "adequacy has no mark" in knowns("convert", *paths, "-o", tmp_path / "out")
    answers, direct = read_answers(tmp_path / "out/votes.csv"), read_exports(paths)
    assert (answers.annotations, answers.ratings, answers.sides) == (
        direct.annotations,
        direct.ratings,
        {SIDE.key: SIDE},
    )
    assert answers.annotations[0].choices[0].review == "rejected"
    assert (answers.ratings[0].adequacy, answers.ratings[0].failure_types) == (1, ("added",))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('[{"id": 1, "complex": "A", "annotator": 1, "annotation_id": 3}]', "JSON_MIN"),
        ("id,complex,annotator\n1,A,1\n", "CSV"),
        ('[{"id": 1, "data": {"image": "cat.png"}, "annotations": []}]', "unrelated project"),
    ],
)
def test_the_wrong_export_is_refused_by_name(tmp_path, knowns, text, name):
    (tmp_path / "export").write_text(text)
    message = knowns("convert", tmp_path / "export", "-o", tmp_path / "out", status=2)
    assert name in message
    assert "choose Export and then JSON" in message
    assert not (tmp_path / "out").exists()


def test_exports_of_two_studies_are_not_mixed(export):
    with pytest.raises(InputError, match="different studies"):
        read_exports([export("a"), export("b", task=rules_task(side(simple="A huge dog ran.")))])


def test_peoples_text_stays_text_in_a_spreadsheet(tmp_path):
    rules = ("=1+1 → 2", "'s → is", "-lrb- → ∅", "'-x → @y")
    written = [annotation("@me", *rules, pair="=A1")]
    write_answers(tmp_path, Answers(written))
    assert [row["rule"] for row in read_rows(tmp_path / "votes.csv")] == [
        "'=1+1 → 2",
        "'s → is",
        "'-lrb- → ∅",
        "''-x → @y",
    ]
    assert read_votes(tmp_path / "votes.csv") == (written, [])


def test_an_untidy_votes_table(tmp_path):
    (tmp_path / "votes.csv").write_text(
        "Interface;Split;Pair;Annotator;Rule;Seconds;Created\n"
        "Really Know;VALID;007;NA;Big->Large;20,5;2026-01-02\n"
        "really_know;valid;007;NA;big -> huge;30;2026-01-01\n"
        "really-know;valid;007;NA;nonsense;20,5;2026-01-02\n"
    )
    [found], [problem] = read_votes(tmp_path / "votes.csv")
    assert (found.pair, found.annotator, found.seconds, found.choices) == ("007", "NA", 20.5, (Choice("big → large"),))
    assert problem.where.endswith("line 4")


def snapshot(folder, name, *people, project=3, made="2026-01-01T00:00:05Z"):
    task = {"id": 41, "project": project, "created_at": made, **rules_task(SIDE)}
    annotations = [stored(person, person, ticks()) for person in people]
    (folder / name).write_text(json.dumps([task | {"annotations": annotations}] if people else []))


def voters(folder):
    return [annotation.annotator for annotation in read_exports([folder]).annotations]


def test_a_projects_latest_export_replaces_its_earlier_ones_and_no_others(tmp_path):
    snapshot(tmp_path, "really-know-20260102T000000000000Z.json", 1, 2, 3, 4)
    snapshot(tmp_path, "really-know-20260103T000000000000Z.json", 1, 2, 3)
    assert voters(tmp_path) == ["1", "2", "3"]
    snapshot(tmp_path, "project-3-at-2026-01-04-00-00-151ade54.json", 5)  # from the Export button, perhaps filtered
    assert voters(tmp_path) == ["1", "2", "3", "5"]
    snapshot(tmp_path, "really-know-20260105T000000000000Z-p3-1767225600.json", 1)
    assert voters(tmp_path) == ["1"]
    snapshot(tmp_path, "really-know-20260106T000000000000Z-p3-1767600000.json", 6)  # another server's third project
    assert voters(tmp_path) == ["1", "6"]
    snapshot(tmp_path, "really-know-20260107T000000000000Z-p3-1767225600.json")  # its tasks were deleted
    assert voters(tmp_path) == ["6"]


def test_target_storage_has_a_file_for_each_annotation(tmp_path):
    for number in (1, 2, 3):
        found = stored(number, {"id": number}, ticks("big → large")) | {"task": {"id": 41, **rules_task(SIDE)}}
        (tmp_path / str(number)).write_text(json.dumps(found))
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    assert voters(tmp_path) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("fields", "word"),
    [
        ({"reviews": [{"id": 1, "accepted": False}], "last_action": "rejected"}, "rejected"),
        ({"reviews": [{"id": 2, "accepted": True}, {"id": 1, "accepted": False}]}, "accepted"),
        ({"reviews": [{"id": 1, "accepted": False}], "last_action": "updated"}, None),
        ({"last_action": "fixed_and_accepted"}, "accepted"),
        ({"reviews": [], "last_action": "submitted"}, None),
    ],
)
def test_an_enterprise_review_is_a_managers_word(export, fields, word):
    assert read_exports([export("a", stored(1, 7, ticks(), **fields))]).annotations[0].overruled == word


def test_ratings_of_an_output_that_was_corrected_are_listed_and_left_out(export):
    stale = export("rating", stored(2, 7, marks(5, 4, 1)), task=rating_task(side(simple="A larg dog ran.")))
    answers = read_exports([stale, export("rules", stored(1, 7, ticks()))])
    assert (len(answers.annotations), answers.ratings, answers.sides) == (1, [], {SIDE.key: SIDE})
    assert "now has other sentences" in answers.problems[0].reason


def test_checks_are_exported_and_read_back(export, tmp_path):
    task = check_task(SIDE)
    lost = [region("meaning", choices=["lost"]), region("changes", choices=[task["data"]["changes"][0]["value"]])]
    results = lost, [region("meaning", choices=["kept"])], []
    answers = read_exports([export("check", *(stored(n, n, result) for n, result in enumerate(results)), task=task)])
    assert [replace(check, id="", created=None) for check in answers.checks] == [
        Check("valid", "1", "0", True, ((2, 5),), ((2, 7),), 20),
        Check("valid", "1", "1", False, seconds=20),
    ]
    assert "does not say" in answers.problems[0].reason
    write_answers(tmp_path / "out", answers)
    assert read_answers(tmp_path / "out/votes.csv").checks == answers.checks


def test_ids_that_pandas_made_floats_and_failure_types_as_they_are_shown(tmp_path):
    (tmp_path / "votes.csv").write_text(
        "interface,split,pair,annotator,rule\nreally-know,valid,1,7,a -> b\nshould-know,valid,1.0,7.0,a -> c\n"
    )
    (tmp_path / "ratings.csv").write_text(
        "split,pair,annotator,fluency,simplicity,adequacy,failure_types\n"
        "test,1,7,4,3,5,Left out; faulty_synonym added\n"
    )
    answers = read_answers(tmp_path / "votes.csv")
    assert {(a.pair, a.annotator) for a in answers.annotations} == {("1", "7")}
    assert answers.ratings[0].failure_types == ("left-out", "faulty-synonym", "added")


def test_an_id_that_really_ends_in_a_zero_keeps_it(tmp_path):
    named = side("1.0")
    write_answers(tmp_path, Answers([annotation("a", pair="1.0")], sides={named.key: named}))
    assert read_answers(tmp_path / "votes.csv").annotations[0].key == named.key
