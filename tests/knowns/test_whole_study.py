"""From clicks in a real browser to the unknowns that they imply."""

import json

from making import read_rows
from playwright.sync_api import expect
from servers import Person, pass_training

ODD_TEXT = 'Tickets <b>cost</b> $5 & "approximately" US$100.'


def annotate_really_know(browser, number):
    expect(browser.sentences).to_contain_text("The council purchased")
    expect(browser.page.locator(".k-saliency")).to_contain_text("bought")
    assert browser.page.locator(".lsf-choice input:checked").count() == 0
    browser.page.keyboard.press("1")  # Replaced purchased with bought
    browser.tick("Left out numerous", harmful=number < 2)
    expect(browser.choice("Replaced purchased with bought").locator("input")).to_be_checked()
    browser.shoot(f"really-know-{number}")
    browser.submit()

    expect(browser.sentences).to_contain_text(ODD_TEXT)
    if number == 0:
        browser.tick("Replaced approximately with about")
    elif number == 1:
        browser.page.get_by_text("Add your own").click()
        browser.page.locator("[name=typed]").fill("Approximately => ABOUT")
        browser.page.keyboard.press("Enter")
    else:
        browser.page.get_by_text("Add your own").click()
        browser.select("Change 1", 0, "approximately")
        browser.select("Change 1", 1, "about")
        browser.shoot("own-rule")
    browser.submit()

    expect(browser.page.get_by_text("There are no ready choices")).to_be_visible()
    browser.page.keyboard.press("n")
    browser.submit()

    expect(browser.sentences).to_contain_text("The farmers")
    browser.tick("Replaced purchased with bought")
    browser.tick("Left out numerous")
    browser.submit()


def annotate_should_know(browser, number):
    for sentence, choices in (
        ("The council", ["Replaced purchased with bought", "Replaced numerous with many"]),
        (ODD_TEXT, ["Replaced approximately with roughly" if number == 0 else "No rule applies"]),
        ("The farmers", ["Replaced purchased with bought", "Replaced numerous with many"]),
        ("The castle", ["Started a new sentence"]),
    ):
        expect(browser.sentences).to_contain_text(sentence)
        assert browser.page.locator(".k-saliency").count() == 0
        for choice in choices:
            browser.tick(choice)
        assert browser.page.locator(".k-task").bounding_box()["height"] < 768
        browser.shoot(f"should-know-{number}")
        browser.submit()


def test_three_people_annotate_and_the_report_follows(up, editor, knowns):
    for number in range(3):
        account = json.loads(knowns("team", "add", up.folder, f"annotator{number}@example.org", "--json"))
        for interface in ("really-know", "should-know"):
            pass_training(Person(up.url, account), up.projects[interface], interface)
        browser = editor(up.url, account, dark=number == 1)
        expect(browser.page.locator("html")).to_have_attribute("data-color-scheme", "dark" if number == 1 else "light")
        for project, annotate in ((up.really, annotate_really_know), (up.should, annotate_should_know)):
            browser.start_stream(project)
            annotate(browser, number)
            expect(browser.page.get_by_text("No More Tasks Left")).to_be_visible()

    knowns("export", up.folder)
    knowns("convert", *(up.folder / "exports").iterdir(), "-o", up.folder / "converted")
    knowns("analyze", up.folder)

    rules = {(row["pair"], row["class"], row["rule"]): row for row in read_rows(up.folder / "results/rules.csv")}
    assert set(rules) == {
        *((pair, "known_known", "purchased → bought") for pair in ("v1", "t1")),
        *((pair, "known_shouldnt_know", "numerous → ∅") for pair in ("v1", "t1")),
        *((pair, "unknown_should_know", "numerous → many") for pair in ("v1", "t1")),
        ("v2", "known_shouldnt_know", "approximately → about"),
        ("t2", "unknown_should_know", "[NP,1] , [VP,2] → [NP,1] . it [VP,2]"),
    }
    assert rules["v2", "known_shouldnt_know", "approximately → about"]["votes"] == "3"
    assert [key[0] for key, row in rules.items() if row["harmful"] == "true"] == ["v1"]
    assert read_rows(up.folder / "results/incomplete.csv") == []
    assert read_rows(up.folder / "converted/votes.csv") == read_rows(up.folder / "results/votes.csv")
