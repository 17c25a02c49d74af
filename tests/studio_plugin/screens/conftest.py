import pytest
from servers import write_checks

from converters.studio.exports import read_exports


@pytest.fixture
def study(pushed):
    """Makes a study on the server, with a Check of each pair that is named."""

    def push(*checks, **values):
        write_checks(folder := pushed.copy(**{"min_check_seconds": 0} | values), *checks)
        return pushed(folder)

    return push


@pytest.fixture
def at_work(editor):
    """A new annotator at the first task of a project. No script may fail in their browser."""
    opened = []

    def start(server, project, **options):
        opened.append(browser := editor(server.url, **options))
        browser.person = server.person()
        browser.log_in(browser.person.account, f"/projects/{server.projects[project]}/data?labeling=1")
        browser.close_instructions()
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
