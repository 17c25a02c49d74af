import json

import pytest

from converters.studio.exports import read_exports, task_side
from label_configs.tasks import check_task


@pytest.fixture
def study(pushed, copy_of_prepared):
    """Makes a study on the server in which every output also has a Check."""

    def push(**values):
        folder = copy_of_prepared(**{"min_seconds": 0, "min_check_seconds": 0, "pass_mark": 0} | values)
        sides = map(task_side, json.loads((folder / "tasks/really-know.json").read_text()))
        (folder / "tasks/check.json").write_text(json.dumps([check_task(side) for side in sides]))
        return pushed(folder)

    return push


@pytest.fixture
def at_work(editor):
    """A new annotator at the first task of a project. No script may fail in their browser."""
    opened = []

    def start(server, project, **options):
        person = server.person()
        opened.append(browser := editor(server.url, person.account, **options))
        browser.person = person
        browser.start_stream(server.projects[project])
        return browser

    yield start
    assert [error for browser in opened for error in browser.errors] == []


@pytest.fixture
def exported(knowns):
    """What the analysis reads of a study's answers."""

    def read(server):
        knowns("export", server.folder)
        return read_exports((server.folder / "exports").glob("*.json"))

    return read
