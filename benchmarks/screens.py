"""How many tasks fit a laptop's screen, measured in Chromium on a real Label Studio with the plugin.

    python benchmarks/screens.py [--pairs 100] [--size 1366 768] [--study DIR] [--projects really-know ...]

A task fits when both sentences, every choice and Submit are in sight with no scrolling. The pairs are the first of
ASSET's test set, with the T5 system's outputs and the first reference. DIR keeps the prepared study for another run.
"""

import argparse
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from shared_data import DATA, KNOWNS

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from editor import LAPTOP, Editor, launch
from making import T5_SMALL, write_rows
from servers import OWNER, Person, answers, free_port, running, studio_environment, write_checks

from converters.io.files import read_json
from converters.studio.client import Studio
from knowns.study.folder import StudyFolder

SHOWN = ("really-know", "should-know", "rating", "check")
COLUMNS = {
    "complex": "asset/asset.test.orig",
    "simple": "outputs/ts-t5.asset.test.txt",
    "reference": "asset/asset.test.simp.0",
}


def create(folder: Path, pairs: int) -> None:
    """With saliency, whose table takes room, and no training."""
    folder.mkdir(parents=True)
    rows = list(zip(*((DATA / name).read_text().splitlines() for name in COLUMNS.values()), strict=True))
    corpus = write_rows(folder / "corpus.csv", [list(COLUMNS), *rows[:pairs]])
    subprocess.run([KNOWNS, "init", folder, "--corpus", corpus, "--model", T5_SMALL, "--judge", "none"], check=True)
    settings = folder / "study.toml"
    settings.write_text(settings.read_text().replace("pass_mark = 0.9", "pass_mark = 0"))


def prepare(folder: Path) -> None:
    """Every output also gets a Check."""
    subprocess.run([KNOWNS, "prepare", folder], check=True)
    write_checks(folder, *(task["data"]["id"] for task in read_json(folder / "tasks/really-know.json")))


def measure(editor: Editor, project: int) -> str:
    """Skips through the project, as an annotator."""
    editor.start_stream(project)
    hidden, lines = [], []
    while editor.sentences.count():
        hidden.append(editor.out_of_sight())
        lines.append(editor.page.locator(".k-rule").count())
        editor.submit("Control+Space")
    fit = sum(not parts for parts in hidden)
    return f"{fit} of {len(hidden)} fit; choices: median {statistics.median(lines):g}, most {max(lines)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--size", type=int, nargs=2, default=LAPTOP)
    parser.add_argument("--study", type=Path)
    parser.add_argument("--projects", nargs="+", choices=SHOWN, default=SHOWN)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        scratch, address = Path(name), f"127.0.0.1:{free_port()}"
        folder, url = options.study or scratch / "asset", f"http://{address}"
        if not folder.exists():
            create(folder, options.pairs)
        prepare(folder)
        command, environment = [sys.executable, "-m", "studio_plugin.start", address], studio_environment(scratch)
        with running(command, scratch / "log", until=lambda: answers(f"{url}/health"), env=environment):
            token = {"LABEL_STUDIO_API_KEY": OWNER["token"]}
            subprocess.run([KNOWNS, "push", folder, "--url", url], env=os.environ | token, check=True)
            projects = Studio(url, OWNER["token"]).projects(StudyFolder.open(folder).id)
            account = Person(url, OWNER).post("/knowns/api/accounts", email=f"{secrets.token_hex(4)}@example.org")
            editor = Editor(launch(playwright), url, size=options.size).log_in(account)
            for project in options.projects:
                print(f"{project}: {measure(editor, projects[project])}", flush=True)


if __name__ == "__main__":
    main()
