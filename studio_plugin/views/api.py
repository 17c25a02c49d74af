"""The routes that the `knowns` command and the backend call. The guard keeps annotators out of them."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any, Literal

from django.db import transaction
from django.shortcuts import get_object_or_404
from projects.models import Project
from pydantic import NonNegativeInt, ValidationError
from rest_framework.decorators import api_view
from rest_framework.response import Response

from analysis.protocol import Budget, ProtocolSettings, Quality
from converters.errors import InputError
from converters.records.answers import Review
from converters.records.base import VERSION, Record
from converters.records.checking import describe
from converters.studio import exports
from label_configs.practice import KeyedTask
from studio_plugin.hooks import backend
from studio_plugin.hooks.imports import item_for
from studio_plugin.models import Board, Item, Member, Study, Work
from studio_plugin.work import assignment, places, practice, progress, submission, team

Role = Literal["annotator", "manager"]


class _Registration(Record):
    projects: dict[exports.Project, int]
    protocol: ProtocolSettings
    budget: Budget
    quality: Quality
    training: list[KeyedTask]
    known_answers: list[KeyedTask]


class _Account(Record):
    email: str
    role: Role = "annotator"


class _Standing(Record):
    email: str
    role: Role | None = None
    cap: NonNegativeInt | None = None
    excluded: bool | None = None


class _Assignment(Record):
    to: list[str] = []
    leaver: str | None = None
    clear: bool = False
    projects: list[exports.Project] = []


class _Overruling(Record):
    annotation: int
    verdict: Review


def _route(method: str) -> Callable[[Callable[..., Any]], Any]:
    """A JSON route, on which bad input is a 400 that says what is wrong."""

    def decorate(function: Callable[..., Any]) -> Any:
        @wraps(function)
        def view(*arguments: Any, **keywords: Any) -> Any:
            try:
                return Response(function(*arguments, **keywords))
            except (InputError, ValidationError) as error:
                return Response({"detail": describe(error) if isinstance(error, ValidationError) else str(error)}, 400)

        view.schema = None  # type: ignore[attr-defined]
        return api_view([method])(view)

    return decorate


@_route("GET")
def version(_request: Any) -> Any:
    return {"version": VERSION}


@_route("PUT")
@transaction.atomic
def register(request: Any, name: str) -> Any:
    """Put a study's projects under the plugin, or bring its settings up to date."""
    given = _Registration.model_validate(request.data)
    settings = given.model_dump(mode="json", include={"protocol", "budget", "quality"})
    study = Study.objects.update_or_create(name=name, defaults={"settings": settings})[0]
    for kind, project_id in given.projects.items():
        project = get_object_or_404(Project, pk=project_id)
        board, is_new = Board.objects.update_or_create(project=project, defaults={"study": study, "kind": kind})
        if is_new and kind != "review":
            _adopt_tasks(board)
        practice.replace(board, given.training, is_training=True)
        practice.replace(board, given.known_answers, is_training=False)
    return {}


def _adopt_tasks(board: Board) -> None:
    """A study that began before the plugin was installed keeps its tasks, and its annotations keep their places."""
    for task in board.project.tasks.filter(data__has_key="made_by").prefetch_related("annotations"):
        (item := item_for(task, board)).save()
        for stored in sorted(task.annotations.all(), key=lambda annotation: annotation.pk):
            state = "skipped" if stored.was_cancelled else "done"
            fields = {
                "state": state,
                "opened_at": stored.created_at,
                "annotation": stored,
                "seconds": stored.lead_time or 0,
            }
            Work.objects.update_or_create(item=item, user=stored.completed_by, defaults=fields)
        places.recount(item.pk, board.study)


@_route("GET")
def status(_request: Any, name: str) -> Any:
    return progress.status(get_object_or_404(Study, pk=name))


@_route("POST")
def assign(request: Any, name: str) -> Any:
    given = _Assignment.model_validate(request.data)
    people = [] if given.clear else list({team.find(email) for email in given.to}) or team.annotators()
    if not (people or given.clear or given.leaver):
        raise InputError("There are no annotators yet. Add some with `knowns team add`.")
    leaver = team.find(given.leaver) if given.leaver else None
    boards = get_object_or_404(Study, pk=name).boards.exclude(kind="review")
    people.sort(key=lambda person: person.email)
    shares = [
        assignment.assign(board, board.items.all(), people, leaver)
        for board in (boards.filter(kind__in=given.projects) if given.projects else boards)
    ]
    return {"tasks": sum((share.tasks for share in shares), Counter()), "unplaced": sum(s.unplaced for s in shares)}


@_route("GET")
def pairs(_request: Any, project: int) -> Any:
    return list(Item.objects.filter(board=project).values_list("split", "pair"))


@_route("GET")
def waiting(_request: Any) -> Any:
    return backend.as_payload(Item.objects.filter(state="waiting").order_by("pk")[:64])


@_route("POST")
def accounts(request: Any) -> Any:
    given = _Account.model_validate(request.data)
    return team.add(given.email, given.role)


@_route("POST")
def standing(request: Any) -> Any:
    given = _Standing.model_validate(request.data)
    user = team.find(given.email)
    if given.role == "annotator" and (user.is_superuser or user == request.user):
        raise InputError("The owner, and you yourself, must stay a manager.")
    Member.objects.filter(pk=Member.of(user).pk).update(**given.model_dump(include={"role", "cap"}, exclude_none=True))
    if given.excluded is not None:
        team.set_excluded(user, given.excluded)
    return {}


@_route("POST")
def overrule(request: Any) -> Any:
    given = _Overruling.model_validate(request.data)
    work = get_object_or_404(Work, annotation=given.annotation, state="done")
    submission.overrule(work, Member.of(request.user), given.verdict)
    return {}
