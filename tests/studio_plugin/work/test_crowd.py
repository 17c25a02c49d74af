"""Participants from Prolific. Prolific itself is never called."""

import json

import httpx
import pytest
from making import ticks
from playwright.sync_api import expect
from servers import KEPT, Person, logged_in, write_checks

from label_configs.practice import BUNDLED_TRAINING, read_practice

pytestmark = pytest.mark.slow

COMPLETE = "https://app.prolific.com/submissions/complete?cc="
ANN, BOB, CAT = (letter * 24 for letter in "abc")


def invite(knowns, study, *options):
    return json.loads(knowns("team", "invite", study.folder, "--prolific", "DONE1234", *options, "--json"))


def filled_in(link, name):
    for placeholder, value in (("PROLIFIC_PID", name), ("STUDY_ID", "5" * 24), ("SESSION_ID", name[::-1])):
        assert f"{placeholder}={{{{%{placeholder}%}}}}" in link
        link = link.replace(f"{{{{%{placeholder}%}}}}", value)
    return link


def arrive(study, link, name):
    """A participant with a browser's cookies, and no token."""
    person = Person(study.url, {"email": name, "token": ""})
    person.http = httpx.Client(base_url=study.url, timeout=120, headers={"Connection": "close"})
    person.arrival = person.http.get(filled_in(link, name) if "%" in link else link)
    return person


def test_a_participants_whole_visit_and_then_their_bonus(pushed, copy_of_prepared, editor, knowns):
    write_checks(folder := copy_of_prepared(min_check_seconds=0, hourly_wage=8), "t1", "v1", "v2")
    study = pushed(folder)
    link = filled_in(invite(knowns, study, "--tasks", 2, "--reward", 0.3)["url"], ANN)
    browser = editor(study.url)
    page = browser.page
    page.goto(link)
    browser.close_instructions()
    for number, task in enumerate((t for t in read_practice(BUNDLED_TRAINING) if t.interface == "check"), start=1):
        expect(page.get_by_text(f"Training task {number} of 3")).to_be_visible()
        at_fault = [keyed.right for keyed in task.candidates]
        if any(at_fault):
            page.locator(".k-task .lsf-choice:has(input[name^=c], input[name^=s]) input").nth(
                at_fault.index(True)
            ).click()
        browser.submit("Control+Enter" if any(at_fault) else "k")
    expect(browser.notice).to_contain_text("You have passed the training")
    browser.submit("k")
    browser.shoot("participant")

    page.context.clear_cookies(name="sessionid")  # back another day
    page.goto(link)
    browser.close_instructions()
    expect(browser.sentences).to_contain_text("The council purchased")
    browser.press("k")
    expect(page.get_by_text("You have finished")).to_be_visible()
    expect(page.get_by_role("link", name="Return to Prolific")).to_have_attribute("href", f"{COMPLETE}DONE1234")
    browser.shoot("participant-leaves")
    page.goto("about:blank")

    manager = editor(study.url, study.access)
    manager.page.goto(f"{study.url}/knowns/")
    section = manager.page.locator(f"section[id='{study.id}']")
    section.get_by_text("How to run this study on Prolific").click()
    expect(section.get_by_label("Bonuses to paste")).to_have_value(f"{ANN},0.20\n")  # five checks, less the reward
    section.get_by_label("Bonuses to paste").scroll_into_view_if_needed()
    manager.shoot("prolific")
    section.get_by_text("Mark these bonuses as paid").click()
    expect(manager.page.get_by_role("status")).to_have_text("Marked 0.20 as paid.")
    assert json.loads(knowns("team", "pay", folder, "--prolific", "--json")) == {}


def test_one_who_fails_training_or_is_too_fast_gets_the_screen_out_code(pushed, knowns):
    for settings in ({"pass_mark": 0.9}, {"min_seconds": 600}):
        study = pushed(pushed.copy(**settings))
        person = arrive(study, invite(knowns, study, "--screen-out", "OUT")["url"], ANN)
        assert person.http.get("/knowns/leave/").is_redirect
        for _ in range(3):
            person.answer_next(study.really, ticks())
        assert person.ask_next(study.really).json()["link"]["url"] == "/knowns/leave/"
        page = person.http.get("/knowns/leave/").text
        assert (f"{COMPLETE}OUT" in page, "DONE1234" in page) == (True, False)


def test_one_who_runs_out_of_tasks_has_finished_and_nobody_joins_after_that(pushed, knowns):
    write_checks(folder := pushed.copy(min_check_seconds=0, annotators=1), "t1")
    study = pushed(folder)
    link = invite(knowns, study)["url"]
    person = arrive(study, link, ANN)
    person.answer_next(study.projects["check"], KEPT)
    assert person.next(study.projects["check"]) is None
    assert f"{COMPLETE}DONE1234" in person.http.get("/knowns/leave/").text
    assert "no work left" in arrive(study, link, BOB).arrival.text
    assert knowns("team", "pay", folder, "--prolific", "--mark-paid").startswith(f"{ANN},0.12\n")
    assert logged_in(study.url, study.access).get(f"/knowns/studies/{study.id}/bonuses.csv").text == ""


def test_the_link_admits_to_one_study_up_to_its_limit_and_until_it_is_revoked(pushed, up, knowns):
    study = pushed()
    link = invite(knowns, study, "--places", 1)["url"]
    assert "no Prolific id" in httpx.get(link).text
    assert httpx.get(filled_in(link.replace("/join/", "/join/x"), ANN)).status_code == 403
    person = arrive(study, link, ANN)
    assert person.arrival.headers["location"] == f"/projects/{study.really}/data?labeling=1"
    assert [project["id"] for project in person.get("/api/projects")["results"]] == [study.really]
    assert [person.ask_next(other).status_code for other in (up.really, study.should)] == [403, 403]
    assert person.open(up.tasks(up.really)["v1"]["id"]).status_code == person.http.get("/knowns/").status_code == 403
    assert "is full" in arrive(study, link, BOB).arrival.text

    assert invite(knowns, study, "--places", 5)["url"] == link
    assert arrive(study, link, BOB).arrival.is_redirect
    invite(knowns, study, "--revoke")
    assert "has been closed" in arrive(study, link, CAT).arrival.text
    assert person.next(study.really)
    assert invite(knowns, study)["url"] != link


def test_knowing_an_id_opens_no_account_but_a_manager_can_let_its_owner_back_in(pushed, knowns):
    study = pushed()
    link = invite(knowns, study)["url"]
    arrive(study, link, ANN).answer_next(study.really, ticks())
    for name in (ANN, ANN.upper()):
        other = arrive(study, link, name)
        assert (other.arrival.status_code, other.ask_next(study.really).status_code) == (403, 401)
    [email] = [person["email"] for person in study.status()["people"] if person["prolific_id"]]
    back = arrive(study, json.loads(knowns("team", "reset", study.folder, email, "--json"))["url"], ANN)
    assert back.next(study.really)["data"]["id"] == "v2"
