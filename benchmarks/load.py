"""Ten annotators on 10,000 tasks, on loopback, with several server workers: `python load.py [sqlite] [postgresql]`.

The server is killed midway. Then no acknowledged annotation may be missing, and no task overfilled. Serving the next
task is timed on the same database, with the plugin and without it.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import httpx

sys.path.append(str(Path(__file__).parents[1] / "tests/support"))
from making import side, ticks
from servers import OWNER, PROGRAMS, Person, answers, free_port, postgresql, running, studio_environment, wait_until

from converters.studio.client import Studio
from label_configs.interfaces import label_config
from label_configs.tasks import rules_task

TASKS, PEOPLE, ANNOTATIONS, PLACES, WORKERS, TIMINGS = 10_000, 10, 600, 3, 3, 60
MOST_SECONDS = 600
RULES = [f"big → large{n}" for n in range(9)]


def server(folder: Path, port: int, environment: dict, *, plugin: bool):
    import label_studio

    module = "studio_plugin.wsgi" if plugin else "core.wsgi"
    settings = {"DJANGO_SETTINGS_MODULE": "studio_plugin.settings" if plugin else "core.settings.label_studio"}
    command = [
        PROGRAMS / "uwsgi",
        "--http-socket",
        f"127.0.0.1:{port}",
        "--module",
        f"{module}:application",
        "--master",
    ]
    command += [
        "--processes",
        WORKERS,
        "--lazy-apps",
        "--enable-threads",
        "--add-header",
        "Connection: close",
        "--disable-logging",
    ]
    url = f"http://127.0.0.1:{port}/health"
    return running(
        command,
        folder / "log",
        until=lambda: answers(url),
        env=environment | settings,
        cwd=Path(label_studio.__file__).parent,
    )


def fill(url: str) -> tuple[list[int], list[Person]]:
    """Two projects with the same tasks: the first under the plugin, and the second to be served without it."""
    manager, studio = Person(url, OWNER), Studio(url, OWNER["token"])
    fields = {
        "label_config": label_config("really-know"),
        "maximum_annotations": PLACES,
        "show_collab_predictions": False,
    }
    projects = [manager.post("/api/projects", title=title, **fields)["id"] for title in ("With the plugin", "Stock")]
    settings = {"protocol": {"min_seconds": 0, "pass_mark": 0}, "budget": {"limit": 10**6}, "quality": {}}
    studio.plugin(
        "PUT",
        "studies/load",
        json=settings | {"projects": {"really-know": projects[0]}, "training": [], "known_answers": []},
    )
    data = rules_task(side(rules=RULES))["data"]
    for project in projects:
        studio.import_tasks(project, ({"data": data | {"id": str(n)}} for n in range(TASKS)))
    return projects, [
        Person(url, manager.post("/knowns/api/accounts", email=f"p{n}@example.org")) for n in range(PEOPLE)
    ]


def work(person: Person, project: int, acknowledged: list, stop: threading.Event) -> Counter:
    faults, deadline = Counter(), time.monotonic() + MOST_SECONDS
    while len(acknowledged) < ANNOTATIONS and time.monotonic() < deadline and not stop.is_set():
        try:
            response = person.ask_next(project)
            response = person.submit(response.json()["id"], ticks(RULES[0])) if response.is_success else response
        except (httpx.TransportError, json.JSONDecodeError):
            time.sleep(0.5)
            continue
        if response.status_code == 201:
            acknowledged.append(response.json()["id"] if response.content else None)
        else:
            faults[response.status_code] += 1
    return faults


def next_task_ms(people: list[Person], project: int) -> float:
    """The median, one request at a time. Each task is answered, so that the next request finds a new one."""
    times = []
    for turn in range(TIMINGS):
        person, started = people[turn % PEOPLE], time.perf_counter()
        task = person.next(project)
        times.append(time.perf_counter() - started)
        person.submit(task["id"], ticks(RULES[0])).raise_for_status()
    return round(1000 * statistics.median(times), 1)


def trial(folder: Path, database: dict) -> dict:
    port, environment = free_port(), studio_environment(folder) | database
    url, acknowledged, stop = f"http://127.0.0.1:{port}", [], threading.Event()
    subprocess.run(
        [sys.executable, "-m", "studio_plugin.start"], env=os.environ | environment, check=True, capture_output=True
    )
    with ThreadPoolExecutor(PEOPLE) as pool:
        try:
            with server(folder, port, environment, plugin=True):  # leaving this kills it, with requests in flight
                (ours, stock), people = fill(url)
                workers = [pool.submit(work, person, ours, acknowledged, stop) for person in people]
                wait_until(lambda: len(acknowledged) >= ANNOTATIONS / 2, MOST_SECONDS)
            with server(folder, port, environment, plugin=True):
                faults = sum((worker.result() for worker in workers), Counter())
                with_plugin = next_task_ms(people, ours)
                tasks = Person(url, OWNER).get(f"/api/projects/{ours}/export", exportType="JSON")
        finally:
            stop.set()
    with server(folder, port, environment, plugin=False):
        without = next_task_ms(people, stock)
    authors = [[annotation["completed_by"] for annotation in task["annotations"]] for task in tasks]
    return {
        "acknowledged": len(acknowledged),
        "lost": len(set(filter(None, acknowledged)) - {a["id"] for task in tasks for a in task["annotations"]}),
        "overfilled": sum(len(names) > PLACES or len(set(names)) < len(names) for names in authors),
        "errors": dict(faults),
        "next_task_ms": {"plugin": with_plugin, "stock": without, "ratio": round(with_plugin / without, 2)},
    }


if __name__ == "__main__":
    for name in sys.argv[1:] or ("sqlite", "postgresql"):
        with (
            tempfile.TemporaryDirectory() as scratch,
            postgresql() if name == "postgresql" else nullcontext({}) as settings,
        ):
            print(name, json.dumps(figures := trial(Path(scratch), settings)), flush=True)
            if figures["lost"] or figures["overfilled"]:
                sys.exit(1)
