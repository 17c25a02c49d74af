"""The Check project, on the server."""

import json

import pytest
from making import region
from servers import KEPT, LOST, pass_training, write_checks

import knowns as library
from converters.io.votes import read_answers

pytestmark = pytest.mark.slow


def test_checks_come_first_in_the_plans_order_and_ask_a_third_person_only_on_a_tie(pushed, knowns):
    study = pushed(hourly_wage=8, min_check_seconds=0, pass_mark=0.9)
    assert "check" not in study.projects
    write_checks(study.folder, "t2", "t1", "v1")
    check = pushed(study.folder).projects["check"]
    a, b, c = people = [study.person() for _ in range(3)]
    assert a.get("/api/projects")["results"][0]["id"] == check
    assert a.next(study.really)["knowns"]["link"]["url"] == f"/projects/{check}/data?labeling=1"
    for person in people:
        assert "passed the training" in pass_training(person, check, "check")["knowns"]["notice"]

    assert [a.answer_next(check, KEPT)["data"]["id"] for _ in range(2)] == ["t2", "t1"]
    assert [b.answer_next(check, result)["data"]["id"] for result in (KEPT, LOST)] == ["t2", "t1"]
    assert c.answer_next(check, LOST)["data"]["id"] == "t1"
    assert "knowns" not in a.next(study.really)
    assert a.get(f"/knowns/api/projects/{check}/me") == {
        "answers": 2,
        "counted": 2,
        "earned": 0.5,  # with three training tasks, at 45 seconds each
        "least_seconds": 0,
        "limit": None,
    }
    status = json.loads(knowns("status", study.folder, "--json"))
    assert (status["projects"][0]["complete"], status["check_seconds"]["checks"]) == (2, 5)
    assert "A check is paid for 45 seconds. Measured: " in knowns("status", study.folder)

    write_checks(study.folder, "v2", "t1")
    assert "Removed 1 Check tasks" in knowns("push", study.folder, "--url", study.url)
    assert set(study.tasks(check)) == {"v2", "t1", "t2"}

    knowns("export", study.folder)
    knowns("analyze", study.folder)
    checks = read_answers(study.folder / "results/votes.csv").checks
    assert sorted((found.pair, found.harmed) for found in checks) == [
        *[("t1", False), ("t1", True), ("t1", True)],
        *[("t2", False)] * 2,
    ]
    assert library.analyze(study.folder).summary["counts"]["annotations"] == 0


def test_a_fast_check_is_rejected_and_a_contradiction_is_not_stored(pushed, copy_of_prepared):
    write_checks(folder := copy_of_prepared(min_seconds=0, min_check_seconds=600, pass_mark=0), "t1")
    study = pushed(folder)
    person = study.person()
    task = person.next(study.projects["check"])
    both = [*KEPT, region("changes", choices=[task["data"]["changes"][0]["value"]])]
    assert person.submit(task["id"], both).status_code == 400
    assert person.submit(task["id"], KEPT).json()["knowns"] == {"rejection": "it took under 600 seconds"}
    assert study.standing(person)["pay"] == 0
