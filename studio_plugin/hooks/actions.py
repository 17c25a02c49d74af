"""Assigning from the Data Manager."""

import re
from typing import Any

from core.permissions import all_permissions
from data_manager.actions import check_action_permission, register_action
from rest_framework.exceptions import ValidationError

from converters.errors import InputError
from studio_plugin.models import Board, User
from studio_plugin.work import team
from studio_plugin.work.assignment import assign

_BYPASS_THE_PLACES = {"predictions_to_annotations", "propagate_annotations", "remove_duplicates"}


def register() -> None:
    field = {
        "type": "input",
        "name": "people",
        "label": "Email addresses, parted by commas. Leave it empty for all annotators.",
    }
    text = "The open places of these tasks are shared evenly among these people, in place of any earlier assignment."
    dialog = {
        "title": "Assign to annotators",
        "text": text,
        "type": "confirm",
        "form": [{"columnCount": 1, "fields": [field]}],
    }
    permission = all_permissions.tasks_change
    register_action(knowns_assign, "Assign to Annotators", 1, permission=permission, dialog=dialog)
    dialog = {
        "title": "Return to the common pool",
        "text": "Any trained annotator can then get these tasks.",
        "type": "confirm",
    }
    register_action(knowns_unassign, "Return to the Common Pool", 2, permission=permission, dialog=dialog)


def is_offered(user: User, action: dict[str, Any], project: Any) -> bool:
    board = Board.of(project.pk)
    is_staffed = board is not None and board.kind != "review"
    fits = is_staffed if action["id"].startswith("knowns_") else not (board and action["id"] in _BYPASS_THE_PLACES)
    return fits and check_action_permission(user, action, project)


def knowns_assign(project: Any, queryset: Any, request: Any, **_: Any) -> dict[str, Any]:
    try:
        people = [team.find(email) for email in set(re.findall(r"[^\s,;]+", str(request.data.get("people") or "")))]
    except InputError as error:
        raise ValidationError(str(error)) from None
    board = Board.objects.get(pk=project.pk)
    shares = assign(board, _items(board, queryset), people or team.annotators())
    detail = f"Assigned {shares.tasks.total()} places to {len(shares.tasks)} people."
    return {
        "processed_items": shares.tasks.total(),
        "detail": detail + f" {shares.unplaced} places need more people." * bool(shares.unplaced),
    }


def knowns_unassign(project: Any, queryset: Any, **_: Any) -> dict[str, Any]:
    board = Board.objects.get(pk=project.pk)
    assign(board, items := _items(board, queryset), [])
    return {"processed_items": items.count(), "detail": f"{items.count()} tasks are in the common pool."}


def _items(board: Board, tasks: Any) -> Any:
    return board.items.filter(pk__in=tasks.order_by().values("pk"))
