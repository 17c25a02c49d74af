"""Label Studio's labelling routes, answered by the study's rules.

Each handler returns a response, or None to let Label Studio answer. The guard has already found the person.
"""

import json
from dataclasses import dataclass
from typing import Any

from django.http import JsonResponse
from django.shortcuts import get_object_or_404
from tasks.models import Annotation, AnnotationDraft, Task
from tasks.serializers import AnnotationDraftSerializer, AnnotationSerializer
from webhooks.utils import emit_webhooks_for_instance

from converters.errors import InputError
from studio_plugin.hooks import backend
from studio_plugin.models import Board, Item, Member, Practice, Work
from studio_plugin.work import practice, stream, submission
from studio_plugin.work.places import Refused

Response = Any
FOR_MANAGERS = "Only a manager can do this."
HOW_TO_START = "Press “Label All Tasks” to start."


@dataclass(frozen=True)
class Call:
    request: Any
    member: Member
    pk: int
    """The number in the route."""

    @property
    def body(self) -> dict[str, Any]:
        try:
            body = json.loads(self.request.body or "{}")
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise InputError("The request's body must be a JSON object.")
        return body

    @property
    def result(self) -> list[Any]:
        result = self.body.get("result") or []
        if not isinstance(result, list) or not all(isinstance(region, dict) for region in result):
            raise InputError("`result` must be a list of objects.")
        return result

    def number(self, name: str) -> int:
        value = self.request.GET.get(name) or "0"
        if not (value.isascii() and value.isdecimal() and len(value) < 12):
            raise InputError(f"`{name}` must be a number.")
        return int(value)

    def board(self, project_id: int) -> Board | None:
        """The board whose rules hold here. Review is the managers' own, and works as any project does."""
        board = Board.of(project_id)
        if board and board.kind == "review" and not self.member.is_manager:
            raise Refused(FOR_MANAGERS)
        return board if board and board.kind != "review" else None

    def task(self, number: int) -> Item | Practice | None:
        """None for a task of a project that the plugin leaves alone."""
        if number == Practice.TRAINING_IDS_FROM:
            raise Refused(HOW_TO_START)
        found = Item.objects.select_related("board__study").filter(pk=number).first() or practice.by_task_number(number)
        if found:
            return found if self.board(found.board_id) else None
        if not self.member.is_manager and Board.of(get_object_or_404(Task, pk=number).project_id):
            raise Refused(FOR_MANAGERS)
        return None


def next_task(call: Call) -> Response:
    if not (board := call.board(call.pk or call.number("project"))):
        return None
    selection = call.body.get("selectedItems") if call.member.is_manager else None
    among = selection.get("included", ()) if isinstance(selection, dict) and not selection.get("all") else ()
    found = stream.next_for(board, call.member, among)
    if found is None and (waiting := board.items.filter(state="waiting").order_by("pk")).exists():
        backend.prepare_now(board, waiting[:4])
        if (found := stream.next_for(board, call.member, among)) is None and waiting.exists():
            raise Refused("More tasks are being prepared. Please come back in a few minutes.")
    if found is None:
        return JsonResponse({"detail": "There are no more tasks for you. Thank you!"}, status=404)
    return _served(practice.serve(found, call.member) if isinstance(found, Practice) else _own_view(found, call))


def open_task(call: Call) -> Response:
    found = call.task(call.pk)
    if isinstance(found, Practice) and (found.is_training or not call.member.is_manager):
        with stream.turn(found.board, call.member):
            stream.check_may_practise(found, call.member)
            return _served(practice.serve(found, call.member))
    if not isinstance(found, Item):
        return None
    if found.state == "waiting":
        backend.prepare_now(found.board, Item.objects.filter(pk=found.pk))
    stream.open_item(found, call.member)
    return None if call.member.is_manager else _served(_own_view(found.pk, call))


def submit(call: Call) -> Response:
    if not (found := call.task(call.pk)):
        return None
    is_skip = bool(call.body.get("was_cancelled")) or call.request.GET.get("was_cancelled", "").lower() in ("1", "true")
    if isinstance(found, Practice):
        with stream.turn(found.board, call.member):
            stream.check_may_practise(found, call.member)
            practice.answer(found, call.member, call.result, is_skip=is_skip)
        echo = {
            "id": Practice.TRAINING_IDS_FROM + found.pk,
            "task": call.pk,
            "result": call.result,
            "was_cancelled": is_skip,
        }
        return JsonResponse(echo | {"completed_by": call.member.pk}, status=201)
    annotation = submission.submit(found, call.member, call.result, is_skip=is_skip)
    return _stored(annotation, "ANNOTATION_CREATED", status=201)


def own_annotations(call: Call) -> Response:
    if not call.task(call.pk):
        return None
    return JsonResponse(_own(Annotation, AnnotationSerializer, call.pk, completed_by=call.member.user), safe=False)


def annotation(call: Call) -> Response:
    """Reading or changing one's own. A manager's changes to anybody's are judged again."""
    stored = get_object_or_404(Annotation, pk=call.pk)
    if stored.completed_by_id != call.member.pk and not call.member.is_manager:
        raise Refused("This is another person's answer.")
    work = Work.objects.filter(annotation=stored).first()
    if call.request.method == "GET" or (call.member.is_manager and not (work and "result" in call.body)):
        return None
    if work:
        submission.revise(work, call.member, call.result)
    else:
        stored.result = call.result
        stored.save()
    return _stored(Annotation.objects.get(pk=call.pk), "ANNOTATION_UPDATED")


def drafts(call: Call) -> Response:
    """Listing or making a task's drafts. A practice task's are not kept."""
    found, user = call.task(call.pk), call.member.user
    if found is None or (call.member.is_manager and isinstance(found, Item)):
        return None
    if call.request.method == "GET":
        return JsonResponse(_own(AnnotationDraft, AnnotationDraftSerializer, call.pk, user=user), safe=False)
    if isinstance(found, Practice):
        return JsonResponse({"id": Practice.TRAINING_IDS_FROM + found.pk, "result": call.result}, status=201)
    if not (work := found.work.filter(user=user).first()):
        raise Refused("Open the task first.")
    draft = AnnotationDraft.objects.create(task=found.task, user=user, annotation=work.annotation, result=call.result)
    return JsonResponse(AnnotationDraftSerializer(draft).data, status=201)


def draft(call: Call) -> Response:
    if call.pk > Practice.TRAINING_IDS_FROM:
        return JsonResponse({"id": call.pk, "result": call.result})
    if call.member.is_manager:
        return None
    stored = get_object_or_404(AnnotationDraft, pk=call.pk)
    if stored.user_id != call.member.pk:
        raise Refused("This is another person's draft.")
    if call.request.method in ("GET", "DELETE"):
        return None
    stored.result = call.result
    stored.save()
    return JsonResponse(AnnotationDraftSerializer(stored).data)


def _own(model: Any, serializer: Any, task: int, **whose: Any) -> Any:
    return serializer(model.objects.filter(task=task, **whose), many=True).data


def _own_view(task: int, call: Call) -> dict[str, Any]:
    """A task with nobody else's answers, and without its `meta`, which says whether it failed."""
    user = call.member.user
    return Task.objects.values("id", "inner_id", "project", "data").get(pk=task) | {  # type: ignore[no-any-return]
        "annotations": _own(Annotation, AnnotationSerializer, task, completed_by=user),
        "drafts": _own(AnnotationDraft, AnnotationDraftSerializer, task, user=user),
    }


def _served(task: dict[str, Any]) -> Response:
    return JsonResponse({"annotations": [], "predictions": [], "meta": {}, "allow_skip": True, "queue": ""} | task)


def _stored(stored: Any, event: str, status: int = 200) -> Response:
    emit_webhooks_for_instance(stored.project.organization, stored.project, event, stored)
    return JsonResponse(AnnotationSerializer(stored).data, status=status)
