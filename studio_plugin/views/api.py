"""The routes that the `knowns` command and the backend call. The guard keeps annotators out."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal

from django.db import transaction
from django.shortcuts import get_object_or_404
from projects.models import Project
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt, ValidationError
from rest_framework.decorators import api_view
from rest_framework.response import Response

from analysis.protocol import Budget, ProtocolSettings, Quality
from converters.errors import InputError
from converters.records.answers import Review
from converters.records.base import VERSION, Record
from converters.records.checking import describe
from converters.studio import exports
from converters.studio.client import PLUGIN_API
from label_configs.practice import KeyedTask
from studio_plugin.hooks import backend
from studio_plugin.models import Board, Corpus, Item, Member, Study, Work
from studio_plugin.work import assignment, crowd, judging, ledger, practice, progress, studies, submission, team

Role = Literal["annotator", "manager"]
Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class _Registration(Record):
    projects: dict[exports.Project, int]
    protocol: ProtocolSettings
    budget: Budget
    quality: Quality
    training: list[KeyedTask]
    known_answers: list[KeyedTask]
    pairs: list[tuple[str, str, str, str]] = []


class _Order(Record):
    pairs: list[tuple[str, str]]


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


class _Invitation(Record):
    code: Code
    screen_out_code: Code | None = None
    kind: Literal["check", "really-know", "should-know"] | None = None
    tasks: Annotated[PositiveInt, Field(le=10**6)] | None = None
    places: Annotated[PositiveInt, Field(le=10**6)] | None = None
    reward: Annotated[NonNegativeFloat, Field(le=10**6)] | None = None
    revoke: bool = False


class _Payday(Record):
    prolific: bool = False
    mark_paid: bool = False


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
    return {"version": VERSION, "api": PLUGIN_API}


@_route("PUT")
@transaction.atomic
def register(request: Any, name: str) -> Any:
    """Put a study's projects under the plugin, or bring its settings up to date."""
    given = _Registration.model_validate(request.data)
    settings = given.model_dump(mode="json", include={"protocol", "budget", "quality"})
    study = Study.objects.update_or_create(name=name, defaults={"settings": settings})[0]
    Corpus.objects.update_or_create(study=study, defaults={"pairs": given.pairs})
    for kind, project_id in sorted(given.projects.items(), key=lambda entry: entry[0] != "review"):
        project = get_object_or_404(Project, pk=project_id)
        board, is_new = Board.objects.update_or_create(project=project, defaults={"study": study, "kind": kind})
        if is_new and kind != "review":
            studies.adopt_tasks(board)
        practice.replace(board, given.training, is_training=True)
        practice.replace(board, given.known_answers, is_training=False)
    judging.settle_study(study)
    return {}


@_route("GET")
def registered(_request: Any, name: str) -> Any:
    """What the server holds of a study, which may be nothing yet."""
    study = Study.objects.filter(pk=name).first()
    return {
        "projects": list(Board.objects.filter(study=name).values_list("pk", "kind")),
        "settings": study and study.settings,
        "excluded": dict(Member.objects.values_list("user__email", "is_excluded")),
    }


@_route("GET")
def status(_request: Any, name: str) -> Any:
    return progress.status(_study(name))


@_route("POST")
def assign(request: Any, name: str) -> Any:
    given, study = _Assignment.model_validate(request.data), _study(name)
    boards = study.boards.exclude(kind="review").order_by("-pk")
    boards = boards.filter(kind__in=given.projects) if given.projects else boards
    leaver = team.find(given.leaver) if given.leaver else None
    shares = assignment.Shares()
    if given.clear and not leaver:
        for board in boards:
            assignment.return_to_pool(board)
    elif given.clear and leaver:
        assignment.release(study, boards, leaver)
    else:
        tasks = {board: board.items.all() for board in boards}
        shares = assignment.assign(study, tasks, [team.find(email) for email in given.to], leaver)
    return {"tasks": shares.tasks, "unplaced": shares.unplaced, "passed_over": shares.passed_over}


@_route("POST")
def invitations(request: Any, name: str) -> Any:
    given, study = _Invitation.model_validate(request.data), _study(name)
    if given.revoke:
        if not study.invitations.filter(completion_code=given.code).update(is_revoked=True):
            raise InputError(f"The study has no link with the completion code {given.code}.")
        return {}
    terms = given.model_dump(exclude={"code", "revoke"}, exclude_none=True)
    return progress.terms(crowd.invite(study, given.code, **terms))


@_route("POST")
@transaction.atomic
def payday(request: Any, name: str) -> Any:
    """What is owed to the participants from Prolific, or to everybody else."""
    given, study = _Payday.model_validate(request.data), _study(name)
    study.lock()
    ids = crowd.prolific_ids(study)
    names = ids if given.prolific else {m.pk: m.user.email for m in team.everybody() if m.pk not in ids}
    due = ledger.pay_out(study, names, None, request.user) if given.mark_paid else ledger.owed(study, names)
    return {names[user]: float(amount) for user, amount in due.items()}


@_route("GET")
def pairs(_request: Any, project: int) -> Any:
    return list(Item.objects.filter(board=project).values_list("split", "pair"))


@_route("PUT")
def order(request: Any, project: int) -> Any:
    return {
        "removed": studies.put_in_order(get_object_or_404(Board, pk=project), _Order.model_validate(request.data).pairs)
    }


@_route("GET")
def siblings(_request: Any, project: int) -> Any:
    return dict(Board.objects.filter(study__boards=project).order_by("pk").values_list("kind", "pk"))


@_route("GET")
def own_work(request: Any, pk: int) -> Any:
    """The one route here that is for annotators too."""
    return progress.own(get_object_or_404(Board, pk=pk), Member.of(request.user))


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
    if given.role == "manager" and Member.of(user).visit:
        raise InputError("A participant from Prolific cannot be a manager.")
    Member.objects.filter(pk=Member.of(user).pk).update(**given.model_dump(include={"role", "cap"}, exclude_none=True))
    if given.excluded is not None:
        team.set_excluded(user, given.excluded, by=request.user)
    return {}


@_route("POST")
def reset(request: Any) -> Any:
    user = team.find(_Account.model_validate(request.data).email)
    visit = Member.of(user).visit
    return {"email": user.email} | (
        {"path": crowd.readmit(visit)} if visit else {"password": team.reset_password(user)}
    )


@_route("POST")
def overrule(request: Any) -> Any:
    given = _Overruling.model_validate(request.data)
    work = get_object_or_404(Work, annotation=given.annotation, state="done")
    submission.overrule(work, Member.of(request.user), given.verdict)
    return {}


def _study(name: str) -> Study:
    if not (study := Study.objects.filter(pk=name).first()):
        raise InputError("This server does not have the study. Run `knowns up` or `knowns push` first.")
    return study  # type: ignore[no-any-return]
