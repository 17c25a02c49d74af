"""What the screens look like: at two sizes, in both themes, with awkward text, and with the first release's tasks."""

import json

import pytest
from making import ROOT, candidate, side
from playwright.sync_api import expect

from converters.studio.exports import task_side
from converters.studio.results import read_rules
from label_configs.tasks import rules_task

pytestmark = pytest.mark.slow
FIRST_RELEASE = ROOT / "tests/fixtures/format-1/study"

FAINT_TEXT = """() => {
    const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    const luminance = (layers) => {
        for (const layer of ["white", ...layers]) (paint.fillStyle = layer), paint.fillRect(0, 0, 1, 1);
        const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((value) => value / 255)
            .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
        return 0.2126 * r + 0.7152 * g + 0.0722 * b;
    };
    const behind = (part) => (part ? [...behind(part.parentElement), getComputedStyle(part).backgroundColor] : []);
    const hasText = (part) => part.matches("[role=radio]") || [...part.childNodes].some((n) => n.data?.trim());
    return [...document.querySelectorAll(":is(.k-task, .k-guide, #knowns-notice, #knowns-account) :not(style)")]
        .filter((part) => hasText(part) && part.checkVisibility({ opacityProperty: true }))
        .filter((part) => {
            const pair = [luminance(behind(part)), luminance([...behind(part), getComputedStyle(part).color])];
            return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05) < 4.5;
        })
        .map((part) => part.textContent || part.outerHTML);
}"""


@pytest.mark.parametrize(("theme", "size"), [("light", (1366, 768)), ("dark", (1024, 640))])
def test_a_task_fits_and_has_the_contrast_that_wcag_asks_for(study, editor, theme, size):
    server = study("v1")
    browser = editor(server.url, server.person().account, dark=theme == "dark", size=size)
    for project, keys in (("really-know", ["1", "Shift+2"]), ("rating", ["4", "2"]), ("check", ["2"])):
        browser.page.goto(f"{server.url}/projects/{server.projects[project]}/data?labeling=1")
        expect(browser.page.locator(".k-guide")).to_be_visible()
        assert browser.page.evaluate(FAINT_TEXT) == []
        browser.shoot(f"{project}-instructions-{theme}")
        browser.close_instructions()
        browser.press(*keys)
        browser.shoot(f"{project}-{theme}")
        assert (browser.out_of_sight(), browser.page.evaluate(FAINT_TEXT)) == ([], [])


def test_long_words_wrap_and_right_to_left_text_keeps_to_itself(study, at_work):
    server, long = study(), "x" * 400
    old, new = f"The sign \u202eשלום said {long}.", "The sign مرحبا said 12."
    swapped = candidate("שלום → مرحبا", complex_spans=((9, 14),), simple_spans=((9, 14),))
    shortened = candidate(f"{long} → 12", complex_spans=((20, 420),), simple_spans=((20, 22),), group=1)
    task = rules_task(side("awkward", complex=old, simple=new, candidates=(swapped, shortened)))
    server.manager.http.post(f"/api/projects/{server.really}/import", json=[task]).raise_for_status()
    browser = at_work(server, "really-know")
    while "The sign" not in browser.sentences.inner_text():
        browser.submit("Control+Space")
    browser.shoot("awkward")

    assert browser.out_of_sight() == []
    assert browser.page.evaluate(
        "[...document.querySelectorAll('.k-pair div, .k-rule')].every((e) => e.scrollWidth <= e.clientWidth)"
    )
    line = browser.choice("مرحبا")
    replaced, replacement = (line.locator(part).bounding_box() for part in (".k-old", ".k-new"))
    assert replaced["x"] + replaced["width"] + 20 < replacement["x"]  # with room for “with” between


def test_tasks_and_answers_of_the_first_release_display_and_count(study, editor, exported):
    server, stored = study(), {}
    for project in ("really-know", "should-know", "rating"):
        [path] = (FIRST_RELEASE / "exports").glob(f"{project}-*.json")
        stored[project] = {task["data"]["id"]: task for task in json.loads(path.read_text())}
        for pair, task in server.tasks(server.projects[project]).items():
            old = {"data": stored[project][pair]["data"]}
            server.manager.http.patch(f"/api/tasks/{task['id']}", json=old).raise_for_status()

    browser, given = editor(server.url, (person := server.person()).account), {}
    for project, number, shown in (
        ("really-know", 0, ".lsf-choice:has(input:checked) >> text=harmful"),
        ("really-know", 2, ".htx-highlight >> text=approximately"),
        ("should-know", 0, ".lsf-choice:has(input:checked) >> text=many"),
    ):
        task = person.next(server.projects[project])
        old = stored[project][task["data"]["id"]]
        person.submit(task["id"], result := old["annotations"][number]["result"]).raise_for_status()
        given[project, task["data"]["id"]] = read_rules(result, task_side(old).candidates).choices
        browser.page.goto(f"{server.url}/projects/{server.projects[project]}/data?task={task['id']}")
        expect(browser.page.locator(shown)).to_be_visible()
        expect(browser.sentences).to_contain_text(old["data"]["simple"])
        browser.shoot(f"first-release-{project}-{number}")
    assert all(given.values())

    browser.start_stream(server.projects["rating"])
    browser.press("5", "4", "3")
    browser.submit("Control+Enter")
    answers = exported(server)
    assert {(a.interface, a.pair): a.choices for a in answers.annotations} == given
    assert [rating.adequacy for rating in answers.ratings] == [3]
    assert browser.errors == []
