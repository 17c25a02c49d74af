"""A study's projects in Label Studio: creating them, loading their tasks, and pulling their exports."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from analysis.protocol import Quality
from converters.errors import InputError
from converters.io.files import read_json
from converters.studio.client import Studio, StudioError, project_mark
from converters.studio.exports import PROJECTS, Project
from knowns.study.folder import StudyFolder
from knowns.study.selection import LOADED_PROJECTS
from label_configs.interfaces import instructions, label_config

_LONGEST_TITLE = 50
_SHOWN_COLUMNS = {"id", "total_annotations", "annotators", "data.split", "data.complex", "data.simple", "data.rule"}


@dataclass(frozen=True)
class Backend:
    url: str
    secret: str


def check_prepared(study: StudyFolder) -> None:
    if not all((study.tasks / f"{project}.json").exists() for project in LOADED_PROJECTS):
        raise InputError("has no tasks yet. Run `knowns prepare` first.", study.folder)


def load(study: StudyFolder, studio: Studio, backend: Backend | None = None) -> dict[Project, int]:
    """Bring the server up to date with the study. Returns how many tasks each project gained."""
    has_plugin, ids = studio.has_plugin(), studio.projects(study.id)
    for project in reversed(PROJECTS):  # Label Studio lists the newest first
        if project not in ids and ((has_plugin and project == "review") or project in LOADED_PROJECTS):
            ids[project] = studio.call("POST", "/api/projects/", json=_description(study, project))["id"]
        elif project in ids:
            studio.call(
                "PATCH", f"/api/projects/{ids[project]}/", json={"maximum_annotations": _overlap(study, project)}
            )
    if has_plugin:
        studio.plugin("PUT", f"studies/{study.id}", json=_registration(study) | {"projects": ids})
    added = {}
    for project in LOADED_PROJECTS:
        present = studio.loaded(ids[project])
        tasks = read_json(study.tasks / f"{project}.json")
        added[project] = studio.import_tasks(
            ids[project], (t for t in tasks if (t["data"]["split"], t["data"]["id"]) not in present)
        )
        if backend:
            _connect(studio, ids[project], backend)
    for project_id in ids.values():
        _tidy_columns(studio, project_id)
    return added


def export(study: StudyFolder, studio: Studio) -> list[Path]:
    ids = studio.projects(study.id)
    if not ids:
        raise StudioError(f"The Label Studio at {studio.url} has no project of this study.")
    stamp = datetime.now(UTC).strftime("%Y%m%dT%H%M%S%fZ")
    paths = {project_id: study.exports / f"{project}-{stamp}.json" for project, project_id in ids.items()}
    for project_id, path in paths.items():
        studio.export(project_id, path)
    return list(paths.values())


def _overlap(study: StudyFolder, project: Project) -> int:
    return 1 if project == "review" else study.settings.protocol.annotators


def _description(study: StudyFolder, project: Project) -> dict[str, Any]:
    ending, protocol = f": {PROJECTS[project]}", study.settings.protocol.name
    return {
        "title": study.folder.name[: _LONGEST_TITLE - len(ending)] + ending,
        "description": project_mark(study.id, project),
        "label_config": label_config(project, protocol),
        "expert_instruction": instructions(project, protocol),
        "show_instruction": True,
        "maximum_annotations": _overlap(study, project),
        "enable_empty_annotation": False,
        "show_collab_predictions": False,
    }


def _registration(study: StudyFolder) -> dict[str, Any]:
    return study.settings.model_dump(
        mode="json", include={"protocol": True, "budget": True, "quality": set(Quality.model_fields)}
    ) | {
        "training": [task.plain() for task in study.training()],
        "known_answers": [task.plain() for task in study.known_answers()],
    }


def _connect(studio: Studio, project_id: int, backend: Backend) -> None:
    fields = {"project": project_id, "url": backend.url, "title": "Knowns", "auth_method": "BASIC_AUTH"}
    fields |= {"basic_auth_user": "knowns", "basic_auth_pass": backend.secret}
    earlier = [found["id"] for found in studio.call("GET", "/api/ml/", params={"project": project_id})]
    studio.call("PATCH" if earlier else "POST", f"/api/ml/{earlier[0]}" if earlier else "/api/ml/", json=fields)
    # Where Label Studio allows the address, it adds a webhook, but without the secret.
    for hook in studio.call("GET", "/api/webhooks/", params={"project": project_id}):
        if hook["url"] == f"{backend.url.rstrip('/')}/webhook":
            only_new_tasks = {"send_for_all_actions": False, "actions": ["TASKS_CREATED"]}
            headers = {"Authorization": f"Bearer {backend.secret}"}
            studio.call("PATCH", f"/api/webhooks/{hook['id']}/", json=only_new_tasks | {"headers": headers})


def _tidy_columns(studio: Studio, project_id: int) -> None:
    """Left to itself, the Data Manager shows every key of a task as a column of raw JSON and HTML."""
    if studio.call("GET", "/api/dm/views/", params={"project": project_id}):
        return
    columns = studio.call("GET", "/api/dm/columns/", params={"project": project_id})["columns"]
    names = [f"{column['parent']}.{column['id']}" if column.get("parent") else column["id"] for column in columns]
    hidden = [f"tasks:{name}" for name in names if name not in _SHOWN_COLUMNS and name != "data"]
    view = {"title": "Pairs", "hiddenColumns": {"explore": hidden, "labeling": hidden}}
    view["columnsWidth"] = {"tasks:data.complex": 420, "tasks:data.simple": 420}
    studio.call("POST", "/api/dm/views/", json={"project": project_id, "data": view})
