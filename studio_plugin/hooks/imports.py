"""Tasks on their way in. A bare row gets placeholders, and waits for the backend; no pair is taken twice."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from pydantic import ValidationError as RecordError
from rest_framework.exceptions import ValidationError
from tasks.serializers import BaseTaskSerializer, BaseTaskSerializerBulk

from converters.errors import InputError
from converters.io.corpus import column_name, pair_from_row
from converters.io.headings import named_cells
from converters.io.rows import Row
from converters.records.base import digest
from converters.records.checking import describe
from converters.records.pairs import SPLITS
from converters.studio.exports import task_side
from converters.text.words import same_sentence
from label_configs.tasks import is_waiting, unprepared_data
from studio_plugin.hooks.backend import nudge
from studio_plugin.models import Board, Item


def state_of(data: Mapping[str, Any], board: Board) -> str:
    if is_waiting(data):
        return "waiting"
    design = board.study.protocol.design
    is_needed = board.kind == "rating" or design.needs_annotators(data["complex"], data.get("simple", ""))
    return "ready" if is_needed and not data.get("problem") else "idle"


def item_for(task: Any, board: Board) -> Item:
    return Item(
        task=task, board=board, split=task.data["split"], pair=task.data["id"], state=state_of(task.data, board)
    )


def _admitted(task: Any, board: Board) -> dict[str, Any]:
    """A prepared task as it is, once checked; a bare row as a task that waits."""
    if board.kind == "review":
        raise InputError("Review fills itself, with the rules that annotators type. Import pairs into Really-Know.")
    if not isinstance(task, dict) or not isinstance(data := task.get("data", task), dict):
        raise InputError("A task must be an object.")
    if task.get("annotations"):
        raise InputError("Annotations cannot be imported into a study. Give the export to `knowns convert` instead.")
    whole = task if "data" in task else {"data": task}
    if data.get("interface", board.kind) != board.kind:
        raise InputError(f"This is a {data['interface']} task, and this project is for {board.kind} tasks.")
    if data.get("made_by"):
        return whole | {"data": data | {"id": task_side(whole).id}}

    row = Row(named_cells(data, column_name))
    if not row.text("complex"):
        raise InputError("A row needs a `complex` sentence.")
    pair = pair_from_row(row, "")
    split = row.option("split", ("", *SPLITS)) or "valid"
    fields = pair.plain() | {"id": digest(pair.complex), "split": split, "interface": board.kind, "bare": True}
    failed = fields.pop("failed", None)
    return whole | {"data": unprepared_data(fields)} | ({} if failed is None else {"meta": {"failed": failed}})


class TaskSerializer(BaseTaskSerializer):
    def validate(self, task: Any) -> Any:
        project = self.project() or (task.get("project") if isinstance(task, dict) else None)
        if self.instance is None and self.parent is None and (board := Board.of(getattr(project, "pk", None))):
            if not (new := _new_tasks([task], board)):
                raise ValidationError("This pair is in the project already.")
            task = new[0]
        return super().validate(task)


class BulkSerializer(BaseTaskSerializerBulk):
    def to_internal_value(self, data: Any) -> Any:
        board = Board.of(getattr(self.project, "pk", None))
        return super().to_internal_value(_new_tasks(data, board) if board and isinstance(data, list) else data)

    def create(self, validated_data: Any) -> Any:
        if not (board := Board.of(getattr(self.project, "pk", None))):
            return super().create(validated_data)
        with transaction.atomic():
            tasks = super().create(validated_data)
            items = Item.objects.bulk_create([item_for(task, board) for task in tasks], batch_size=500)
            if any(item.state == "waiting" for item in items):
                transaction.on_commit(lambda: nudge(board))
        return tasks


def _new_tasks(tasks: list[Any], board: Board) -> list[dict[str, Any]]:
    """Without those that the project has. The same sentence with another output is an error, and not dropped."""
    present = {(split, pair): task for split, pair, task in board.items.values_list("split", "pair", "task")}
    new: dict[tuple[str, str], dict[str, Any]] = {}
    for number, given in enumerate(tasks, start=1):
        try:
            task = _admitted(given, board)
        except (InputError, RecordError) as error:
            raise ValidationError(
                f"Row {number}: {describe(error) if isinstance(error, RecordError) else error}"
            ) from None
        data = task["data"]
        key = data["split"], data["id"]
        earlier = Item.objects.get(pk=present[key]).task.data if key in present else new.setdefault(key, task)["data"]
        if data["simple"] and earlier["simple"] and not same_sentence(data["simple"], earlier["simple"]):
            raise ValidationError(
                f"Row {number}: “{data['complex'][:60]}” is here already, with another simple sentence."
            )
    return list(new.values())
