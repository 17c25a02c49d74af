"""Assigning from the Data Manager, and its column that shows who has each task."""

import re
from typing import Any

from core.permissions import all_permissions
from data_manager.actions import check_action_permission, register_action
from data_manager.functions import get_all_columns
from data_manager.managers import update_annotation_map
from django.db.models import Aggregate, OuterRef, Subquery, TextField

from converters.errors import InputError
from studio_plugin.hooks.imports import ASSIGNED_TO
from studio_plugin.models import Board, Member, Seat, User
from studio_plugin.work import assignment, team

_BYPASS_THE_PLACES = {"predictions_to_annotations", "propagate_annotations", "remove_duplicates"}


class _Joined(Aggregate):
    function, template, output_field = "STRING_AGG", "%(function)s(%(expressions)s, ', ')", TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **context)


def register() -> None:
    update_annotation_map({ASSIGNED_TO: _with_assignees})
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


def columns(project: Any, user: User = None, *others: Any) -> dict[str, Any]:
    found: dict[str, Any] = get_all_columns(project, user, *others)
    board = Board.of(project.pk)
    if board and board.kind != "review" and user and Member.of(user).is_manager:
        column = {"id": ASSIGNED_TO, "title": "Assigned to", "type": "String", "target": "tasks"}
        shown = {"visibility_defaults": {"explore": True, "labeling": False}, "project_defined": False}
        place = [known["id"] for known in found["columns"]].index("total_annotations")
        found["columns"].insert(place, column | shown)
    return found


def _with_assignees(tasks: Any) -> Any:
    seats = Seat.objects.filter(item=OuterRef("pk"), is_kept=True).values("item")
    return tasks.annotate(**{ASSIGNED_TO: Subquery(seats.annotate(all=_Joined("user__email")).values("all"))})


def knowns_assign(project: Any, queryset: Any, request: Any, **_: Any) -> dict[str, Any]:
    board = Board.objects.get(pk=project.pk)
    try:
        people = [team.find(email) for email in re.findall(r"[^\s,;]+", str(request.data.get("people") or ""))]
        shares = assignment.assign(board.study, {board: _items(board, queryset)}, people)
    except InputError as error:
        return _told(f"Nothing was assigned. {error}", 0) | {"response_code": 400}
    each = ", ".join(f"{email}: {count}" for email, count in sorted(shares.tasks.items())[:20])
    lines = [
        f"Assigned {shares.tasks.total()} places" + (f" ({each})." if each else ": none of these is open to them.")
    ]
    if shares.passed_over:
        lines.append(f"Passed over, as excluded, paused or at a cap: {', '.join(shares.passed_over)}.")
    if shares.unplaced:
        lines.append(f"{shares.unplaced} places have nobody. Name more people, or return the tasks to the pool.")
    return _told("\n".join(lines), shares.tasks.total())


def knowns_unassign(project: Any, queryset: Any, **_: Any) -> dict[str, Any]:
    board = Board.objects.get(pk=project.pk)
    count = (items := _items(board, queryset)).count()
    assignment.return_to_pool(board, items)
    return _told(f"{count} tasks are in the common pool.", count)


def _told(text: str, count: int) -> dict[str, Any]:
    return {"processed_items": count, "detail": text, "knowns": {"notice": text}}


def _items(board: Board, tasks: Any) -> Any:
    return board.items.filter(pk__in=tasks.order_by().values("pk"))
