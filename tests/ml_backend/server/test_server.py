"""The backend, by itself and through label-studio-ml, against a real Label Studio."""

import sys
from contextlib import ExitStack

import httpx
import pytest
from making import KNOWNS, ROOT, T5_SMALL
from servers import answers, free_port, running, wait_until

from label_configs.interfaces import label_config
from label_configs.tasks import unprepared_data

pytestmark = pytest.mark.slow

AUTH = ("anyone", "a-test-secret")
BACKENDS = ("serve", "sdk", "preloaded")


@pytest.fixture(scope="module")
def backends(up, tmp_path_factory):
    sdk = ROOT / ".envs/label-studio-ml"
    assert sdk.is_dir(), "`make test` installs label-studio-ml, apart from the main environment"
    environment = {
        "LABEL_STUDIO_URL": up.url,
        "LABEL_STUDIO_API_KEY": up.access["token"],
        "KNOWNS_BACKEND_SECRET": AUTH[1],
    }
    ports, folder = {name: free_port() for name in BACKENDS}, tmp_path_factory.mktemp("backends")
    commands = {
        "serve": ([KNOWNS, "serve", "--model", T5_SMALL, "--port", ports["serve"]], {}),
        "sdk": (
            [sys.executable, "-m", "ml_backend._wsgi"],
            {"PYTHONPATH": str(sdk), "KNOWNS_MODEL": T5_SMALL, "PORT": str(ports["sdk"])},
        ),
        "preloaded": (
            [sys.executable, "-m", "gunicorn", "--preload", "--threads=8", "--timeout=0", "ml_backend._wsgi:app"],
            {
                "PYTHONPATH": str(sdk),
                "KNOWNS_MODEL": T5_SMALL,
                "GUNICORN_CMD_ARGS": f"--bind=127.0.0.1:{ports['preloaded']} --no-control-socket",
            },
        ),
    }
    with ExitStack() as stack:
        for name, (command, own) in commands.items():
            stack.enter_context(running(command, folder / name, until=lambda: True, env=environment | own, cwd=folder))
        urls = {name: f"http://127.0.0.1:{port}" for name, port in ports.items()}
        wait_until(lambda: all(answers(f"{url}/health") for url in urls.values()))
        yield urls


@pytest.fixture(params=BACKENDS)
def backend(request, backends):
    with httpx.Client(base_url=backends[request.param], auth=AUTH, timeout=100) as client:
        yield client


@pytest.fixture
def bare(up):
    """A task without its choices, in a project that the plugin leaves alone."""
    project = up.manager.post("/api/projects", title="By hand", label_config=label_config("really-know"))
    data = unprepared_data({"complex": "The event commenced.", "simple": "The event began."})
    return project, up.manager.post(f"/api/projects/{project['id']}/tasks", data=data)


def rules_of(up, task):
    return [found["rule"] for found in up.manager.get(f"/api/tasks/{task['id']}")["data"].get("candidates", ())]


def test_predicting_completes_the_task_and_ticks_nothing(up, backend, bare):
    project, task = bare
    setup = {
        "project": "1.1",
        "schema": project["label_config"],
        "hostname": "http://127.0.0.1:9",
        "access_token": "other",
    }
    version = backend.post("/setup", json=setup).json()["model_version"]
    found = backend.post(
        "/predict", json={"tasks": [task], "project": "1.1", "label_config": project["label_config"]}
    ).json()
    assert found["results"] == [{"result": [], "score": 0, "model_version": version}]
    assert "commenced → began" in rules_of(up, task)
    assert up.manager.get(f"/api/tasks/{task['id']}")["data"]["saliency"][0]["word"] == "began"


def test_a_webhook_completes_it_too(up, backend, bare):
    project, task = bare
    assert backend.post("/webhook", json={"action": "TASKS_CREATED", "project": project, "tasks": [task]}).json() == {
        "queued": 1
    }
    assert "commenced → began" in wait_until(lambda: rules_of(up, task))


def test_two_processes_agree_on_the_version(backends):
    versions = {
        httpx.post(f"{url}/setup", json={"project": "1.1"}, auth=AUTH).json()["model_version"]
        for url in backends.values()
    }
    assert len(versions) == 1


def test_only_health_is_open(backend):
    assert backend.get("/health", auth=None).json()["status"] == "UP"
    for route in ("/setup", "/predict", "/webhook"):
        assert [backend.post(route, json={}, auth=auth).status_code for auth in (None, ("anyone", "wrong"))] == [
            401,
            401,
        ]


def test_bad_and_oversized_requests_are_refused(backends):
    url = f"{backends['serve']}/predict"
    assert httpx.post(url, json={"tasks": "none"}, auth=AUTH).status_code == 422
    assert httpx.post(url, content=b" " * (64 * 2**20 + 1), auth=AUTH, timeout=60).status_code == 413
