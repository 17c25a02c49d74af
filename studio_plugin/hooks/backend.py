"""Calls to a project's ML backend. One that fails loses nothing: the backend also asks for waiting tasks by itself."""

import logging
from typing import Any

import httpx
from django.apps import apps
from django.db.models import QuerySet

from studio_plugin.models import Board

logger = logging.getLogger(__name__)


def as_payload(items: QuerySet) -> list[dict[str, Any]]:
    return [
        {"id": item.pk, "project": item.board_id, "data": item.task.data, "meta": item.task.meta}
        for item in items.select_related("task")
    ]


def nudge(board: Board) -> None:
    """Label Studio's own webhooks refuse local addresses."""
    _post(board, "webhook", {"action": "TASKS_CREATED"}, seconds=1)


def prepare_now(board: Board, items: QuerySet) -> None:
    """Call this outside any transaction: the backend answers by patching the tasks."""
    _post(board, "predict", {"tasks": as_payload(items)}, seconds=90)


def _post(board: Board, route: str, body: dict[str, Any], seconds: float) -> None:
    # By name, because Label Studio loads this module while its own models are still loading.
    for backend in apps.get_model("ml", "MLBackend").objects.filter(project=board.pk)[:1]:
        auth = backend.basic_auth_user or "", backend.basic_auth_pass or ""
        try:
            httpx.post(f"{backend.url.rstrip('/')}/{route}", json=body, auth=auth, timeout=seconds).raise_for_status()
        except httpx.HTTPError as error:
            logger.warning("The ML backend did not answer: %s", error)
