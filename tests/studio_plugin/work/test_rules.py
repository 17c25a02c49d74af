"""What the server enforces, by whatever route it is asked."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from making import read_rows, region, ticks

from label_configs.practice import BUNDLED_TRAINING

ANSWER = ticks("purchased → bought")


def exported(study, task):
    tasks = study.manager.get(f"/api/projects/{study.really}/export", exportType="JSON", download_all_tasks="true")
    return next(found["annotations"] for found in tasks if found["id"] == task)


def first_task(study):
    return study.tasks(study.really)["v1"]["id"]


def test_no_route_gives_a_real_task_or_a_key_before_training(pushed):
    study = pushed(pass_mark=0.9)
    person, task = study.person(), first_task(study)
    for response in (person.open(task), person.submit(task, ANSWER), person.ask_next(study.projects["rating"])):
        assert response.status_code == 403
        assert "training" in response.json()["detail"]
    training = person.get(f"/api/projects/{study.really}/next")
    assert "Training task 1" in training["data"]["sentences_html"]
    assert not any(word in json.dumps(training) for word in ('"right"', "hint", '"suggested": true'))
    assert person.open(training["id"] + 1).status_code == 403
    assert "council" not in json.dumps(person.get("/api/tasks", project=study.really))


def test_people_who_submit_together_do_not_overfill_a_task(pushed):
    study = pushed()
    people, task = [study.person() for _ in range(6)], first_task(study)
    with ThreadPoolExecutor(12) as pool:
        statuses = list(pool.map(lambda person: person.submit(task, ANSWER).status_code, people * 2))
    assert sorted(statuses) == [201] * 3 + [403] * 9
    assert len({annotation["completed_by"] for annotation in exported(study, task)}) == 3
    assert study.manager.submit(task, ANSWER).status_code == 403


def test_skipped_and_abandoned_tasks_go_to_someone_else(pushed, knowns):
    study = pushed(annotators=1, abandon_minutes=0.02)
    skipper, sleeper, third = study.person(), study.person(), study.person()
    knowns("assign", study.folder, "--to", skipper.email)
    task = skipper.next(study.really)["id"]
    assert sleeper.next(study.really) is None
    skipper.submit(task, [], was_cancelled=True).raise_for_status()
    assert skipper.next(study.really)["id"] != task
    assert sleeper.next(study.really)["id"] == task
    time.sleep(1.3)
    assert third.answer_next(study.really, ANSWER)["id"] == task
    assert sleeper.submit(task, ANSWER).status_code == 403


def test_nobody_sees_or_forges_anothers_answer(pushed):
    study = pushed()
    author, other, task = study.person(), study.person(), first_task(study)
    author.open(task)
    stored = author.submit(task, [region("typed", text=["secret -> words"])]).json()
    draft = author.post(f"/api/tasks/{task}/drafts", result=[region("typed", text=["secret -> draft"])])
    paths = [
        f"/api/tasks/{task}",
        f"/api/tasks/{task}/annotations",
        f"/api/tasks/{task}/drafts",
        f"/api/tasks?project={study.really}&fields=all",
    ]
    paths += [f"/api/projects/{study.really}/next", f"/api/projects/{study.really}/label-stream-history", "/api/users"]
    for path in paths:
        text = other.http.get(path).raise_for_status().text
        assert "secret" not in text
        assert author.email not in text
    for path in (f"/api/annotations/{stored['id']}", f"/api/drafts/{draft['id']}"):
        assert [other.http.request(method, path, json={}).status_code for method in ("GET", "PATCH", "DELETE")] == [
            403
        ] * 3
    forged = other.submit(task, ANSWER, completed_by=stored["completed_by"], ground_truth=True).json()
    assert forged["completed_by"] != stored["completed_by"]
    assert not forged["ground_truth"]


def test_the_server_times_a_task_and_replaces_at_most_two_rejections(pushed):
    study = pushed(annotators=1, min_seconds=600)
    task = first_task(study)
    assert [study.person().submit(task, ANSWER, lead_time=9999).status_code for _ in range(4)] == [201, 201, 201, 403]
    annotations = exported(study, task)
    assert [(a["lead_time"] < 600, a["knowns"]["rejection"]) for a in annotations] == [
        (True, "it took under 600 seconds")
    ] * 3


def test_an_update_keeps_the_servers_time(pushed):
    study = pushed()
    person, task = study.person(), first_task(study)
    person.open(task)
    time.sleep(0.3)
    stored = person.submit(task, ANSWER).json()
    person.http.patch(
        f"/api/annotations/{stored['id']}", json={"result": ticks(), "lead_time": 9999}
    ).raise_for_status()
    [annotation] = exported(study, task)
    assert annotation["result"] == ticks()
    assert 0.3 <= annotation["lead_time"] == stored["lead_time"]


def test_an_overruling_reaches_the_analysis(pushed, knowns):
    study = pushed(annotators=1, min_seconds=600)
    stored = study.person().submit(first_task(study), ANSWER).json()
    study.manager.post("/knowns/api/overrule", annotation=stored["id"], verdict="accepted")
    assert study.person().submit(first_task(study), ANSWER).status_code == 403
    knowns("export", study.folder)
    assert "0 annotations rejected" in knowns("analyze", study.folder)


def test_work_stops_at_the_budgets_limit(pushed, knowns):
    study = pushed(limit=2.5, hourly_wage=20)  # an annotation costs 1
    first, second, third = study.person(), study.person(), study.person()
    first.answer_next(study.really, ANSWER)
    held = second.next(study.should)
    assert "budget" in third.ask_next(study.really).json()["detail"]
    second.submit(held["id"], ANSWER).raise_for_status()
    assert json.loads(knowns("status", study.folder, "--json"))["cost"] == {"so_far": 2, "to_come": 28, "limit": 2.5}
    assert "Cost so far: 2.00" in knowns("status", study.folder)


def test_a_persons_own_cap_holds(pushed, knowns):
    study = pushed()
    person = study.person()
    knowns("team", "set", study.folder, person.email, "--cap", 1)
    person.answer_next(study.really, ANSWER)
    assert (
        person.ask_next(study.should).status_code
        == person.open(study.tasks(study.really)["t1"]["id"]).status_code
        == 403
    )


def test_missing_known_answers_pauses_a_person_and_gives_no_votes(pushed, knowns):
    study = pushed(known_answers=str(BUNDLED_TRAINING), known_every=1, pause_after=2)
    person = study.person()
    served = [person.answer_next(study.really, ticks())["data"] for _ in range(4)]
    assert [data["id"] for data in served[::2]] == ["v1", "v2"]
    assert not any(key in json.dumps(served) for key in ('"right"', '"hint"', "plainer word"))
    assert "paused" in person.ask_next(study.really).json()["detail"]
    knowns("team", "restore", study.folder, person.email)
    assert person.next(study.really)["data"]["id"] == "v3"
    knowns("export", study.folder)
    knowns("analyze", study.folder)
    assert [row["pair"] for row in read_rows(study.folder / "results/votes.csv")] == ["v1", "v2"]
    assert read_rows(study.folder / "results/problems.csv") == []


def test_excluding_a_person_reopens_their_tasks(pushed, knowns):
    study = pushed(annotators=1)
    leaver, other = study.person(), study.person()
    task = leaver.answer_next(study.really, ANSWER)["id"]
    knowns("team", "exclude", study.folder, leaver.email)
    assert leaver.ask_next(study.really).status_code == 403
    assert other.answer_next(study.really, ticks())["id"] == task
    knowns("export", study.folder)
    knowns("analyze", study.folder)
    assert [row["annotator"] for row in read_rows(study.folder / "results/rejected.csv")] == [leaver.email]


def test_assigning_evenly_and_from_a_person_who_left(pushed, knowns):
    study = pushed(annotators=1)
    a, b, c = sorted((study.person() for _ in range(3)), key=lambda person: person.email)
    knowns("assign", study.folder, "--to", a.email, "--to", b.email, "--project", "really-know")
    assert a.answer_next(study.really, ANSWER)["data"]["id"] == "v1"
    assert b.next(study.really)["data"]["id"] == "v2"
    assert c.open(study.tasks(study.really)["v3"]["id"]).status_code == 403
    knowns("assign", study.folder, "--from", a.email, "--to", c.email)
    assert a.next(study.really) is None
    assert c.answer_next(study.really, ticks())["data"]["id"] == "v3"
    knowns("assign", study.folder, "--clear")
    assert a.next(study.really)["data"]["id"] == "t1"
    assert "Nobody here" in knowns("assign", study.folder, "--to", "stranger@example.org", status=2)


def test_deleting_reopens_a_place_and_leaves_no_trace(pushed):
    study = pushed(annotators=1, known_answers=str(BUNDLED_TRAINING))
    task = first_task(study)
    stored = study.person().submit(task, ANSWER).json()
    study.manager.http.delete(f"/api/annotations/{stored['id']}").raise_for_status()
    assert study.person().answer_next(study.really, ANSWER)["id"] == task
    study.manager.post(
        f"/api/dm/actions?id=delete_tasks_annotations&project={study.really}",
        selectedItems={"all": True, "excluded": []},
    )
    assert study.person().answer_next(study.really, ANSWER)["id"] == task
    study.manager.http.delete(f"/api/projects/{study.really}").raise_for_status()
    assert study.really not in [project["id"] for project in study.status()["projects"]]


def test_status_gives_agreement(pushed):
    study = pushed(annotators=2)
    for person in (study.person(), study.person()):
        person.answer_next(study.really, ANSWER)
    [project] = [found for found in study.status()["projects"] if found["id"] == study.really]
    assert (project["complete"], project["tasks"], project["alpha"]) == (1, 4, 1)


def test_a_task_that_waits_is_never_served(pushed):
    study = pushed(annotators=1)
    study.manager.http.delete(f"/api/projects/{study.really}/tasks").raise_for_status()
    row = {"complex": "The event commenced.", "simple": "The event began."}
    study.manager.http.post(f"/api/projects/{study.really}/import", json=[row, row]).raise_for_status()
    [task] = study.tasks(study.really).values()
    assert task["data"]["split"] == "valid"
    # This project has no backend of its own to call, as in an outage. The study's backend finds the task by asking.
    person = study.person()
    while (response := person.ask_next(study.really)).status_code == 403:
        assert "being prepared" in response.json()["detail"]
        time.sleep(0.5)
    assert "commenced → began" in [candidate["rule"] for candidate in response.json()["data"]["candidates"]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "No sentence column."}, "needs a `complex`"),
        ({"complex": "A.", "split": "train"}, "valid or test"),
        ({"data": {"complex": "A."}, "annotations": [{"result": []}]}, "knowns convert"),
    ],
)
def test_a_bad_row_is_refused_with_its_cause(up, row, cause):
    response = up.manager.http.post(f"/api/projects/{up.really}/import", json=[row])
    assert response.status_code == 400
    assert cause in response.text


def test_the_reason_for_no_task_is_the_real_one_and_leads_on(pushed):
    study = pushed(annotators=1)
    first, second = study.person(), study.person()
    for _ in range(3):
        first.answer_next(study.really, ticks())
    held = first.next(study.really)["id"]
    reply = second.ask_next(study.really).json()
    assert reply["detail"].startswith("Other people are working")
    assert reply["link"]["url"] == f"/projects/{study.should}/data?labeling=1"
    first.submit(held, [], was_cancelled=True)
    assert first.ask_next(study.really).json()["detail"].startswith("You have answered or skipped")
    second.answer_next(study.really, ticks())
    assert first.ask_next(study.really).json()["detail"].startswith("All tasks of this project are done")


def test_a_task_with_only_rejected_answers_is_given_up_and_not_complete(pushed):
    study = pushed(annotators=1, min_seconds=600, cap=1)
    people = [study.person() for _ in range(3)]
    assert {person.answer_next(study.really, ANSWER)["data"]["id"] for person in people} == {"v1"}
    [project] = [found for found in study.status()["projects"] if found["id"] == study.really]
    assert (project["complete"], project["given_up"]) == (0, 1)
    assert people[0].next(study.really)["data"]["id"] == "v2"  # an unpaid answer uses up no cap
