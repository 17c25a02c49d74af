"""Label Studio in a real browser, used as a person would."""

import os
import shutil
from pathlib import Path

from playwright.sync_api import expect

SCREENSHOTS = Path(os.environ.get("KNOWNS_SCREENSHOTS") or Path(__file__).parents[2] / "test-screenshots")
PATIENCE_MS = 30_000

expect.set_options(timeout=PATIENCE_MS)


def launch(playwright):
    """The system's Chromium if there is one, and else Playwright's own."""
    program = os.environ.get("KNOWNS_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]
    return playwright.chromium.launch(executable_path=program, args=quiet)


class Editor:
    def __init__(self, browser, url, *, dark=False):
        self.url, self.elsewhere = url, []
        context = browser.new_context(viewport={"width": 1366, "height": 768}, color_scheme="dark" if dark else "light")
        context.add_init_script(f"localStorage.setItem('preferred-color-scheme', '{'Dark' if dark else 'Light'}')")
        context.set_default_timeout(PATIENCE_MS)
        context.route(lambda address: not address.startswith((url, "data:", "blob:")), self._refuse)
        self.page = context.new_page()

    def _refuse(self, route):
        self.elsewhere.append(route.request.url)
        route.abort()

    def log_in(self, account):
        self.page.goto(f"{self.url}/user/login/")
        self.page.fill("#email", account["email"])
        self.page.fill("#password", account["password"])
        self.page.click("button[type=submit]")
        self.page.wait_for_url(lambda address: "/user/login" not in address)
        return self

    def start_stream(self, project):
        self.page.goto(f"{self.url}/projects/{project}/data")
        self.page.get_by_role("button", name="Label all tasks").click()
        expect(self.page.get_by_text("Labeling Instructions")).to_be_visible()
        self.page.keyboard.press("Escape")
        expect(self.page.get_by_text("Labeling Instructions")).to_be_hidden()

    @property
    def sentences(self):
        return self.page.locator(".k-pair")

    def choice(self, text):
        return self.page.locator(".lsf-choice", has_text=text).first

    def tick(self, text, *, harmful=False):
        self.choice(text).locator("input").click()
        if harmful:
            self.choice(text).locator("xpath=following-sibling::*[1]").locator("input").click()

    def select(self, label, sentence, word):
        """Pick a label, and drag over a word of the first or the second sentence."""
        if not self.page.locator(".ant-collapse-item-active").count():
            self.page.get_by_text("Or select the words").click()
        self.page.locator(".lsf-label", has_text=label).nth(sentence).click()
        text = self.page.locator(".ant-collapse .lsf-htx-richtext").nth(sentence)
        text.scroll_into_view_if_needed()
        box = text.evaluate(
            """(element, word) => {
                const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT), range = new Range();
                while (nodes.nextNode() && !nodes.currentNode.data.includes(word));
                range.setStart(nodes.currentNode, nodes.currentNode.data.indexOf(word));
                range.setEnd(nodes.currentNode, range.startOffset + word.length);
                return range.getBoundingClientRect().toJSON();
            }""",
            word,
        )
        self.page.mouse.move(box["left"] + 3, box["top"] + box["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(box["right"] - 3, box["top"] + box["height"] / 2, steps=4)
        self.page.mouse.up()

    def submit(self):
        """Returns once the stream has answered with what comes next."""
        with self.page.expect_response(lambda response: "id=next_task" in response.url):
            self.page.get_by_role("button", name="Submit current annotation").click()

    def shoot(self, name):
        SCREENSHOTS.mkdir(exist_ok=True)
        self.page.screenshot(path=SCREENSHOTS / f"{name}.png")
