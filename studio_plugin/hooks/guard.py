"""Deny by default. An annotator reaches only the routes listed here, whatever permissions a view sets for itself."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from core.current_request import CurrentContext
from django.http import Http404, JsonResponse
from django.shortcuts import render
from jwt_auth.auth import TokenAuthenticationPhaseout
from rest_framework.exceptions import AuthenticationFailed

from converters.errors import InputError
from converters.records.base import MAX_REQUEST_BYTES
from studio_plugin.hooks import labelling, lists, uploads
from studio_plugin.hooks.calls import Call, Response
from studio_plugin.models import Member
from studio_plugin.work.access import EXCLUDED, FOR_MANAGERS, Refused

Handler = Callable[[Call], Response]


def _as_it_is(_call: Call) -> None:
    return None


def _table(*rows: tuple[str, str, Handler]) -> dict[tuple[str, str], Handler]:
    return {
        (view, method): handler
        for views, methods, handler in rows
        for view in views.split()
        for method in methods.split()
    }


FOR_EVERYBODY = _table(
    ("ProjectNextTaskAPI", "GET", labelling.next_task),
    ("ProjectActionsAPI", "GET POST", lists.actions),
    ("TaskAPI", "GET", labelling.open_task),
    ("AnnotationsListAPI", "POST", labelling.submit),
    ("AnnotationAPI", "GET PATCH PUT", labelling.annotation),
    ("AnnotationDraftListAPI", "GET POST", labelling.drafts),
    ("AnnotationDraftAPI", "GET PATCH PUT DELETE", labelling.draft),
)
"""By view and method. The study's rules hold on these routes for managers too."""

FOR_MANAGERS_TOO = FOR_EVERYBODY | _table(
    ("ImportAPI ReImportAPI", "POST", uploads.with_report),
    ("UserAPI", "DELETE", lists.delete_account),
)

FOR_ANNOTATORS = FOR_EVERYBODY | _table(
    ("main project_list user_account logout health no_tips version_page join leave", "GET", _as_it_is),
    ("user_login user_signup collect_metrics", "GET POST", _as_it_is),
    ("UserWhoAmIAPI UserGetTokenAPI JWTSettingsAPI", "GET", _as_it_is),
    ("ProductTourAPI UserHotkeysAPI", "GET PATCH", _as_it_is),
    ("UserResetTokenAPI LSAPITokenView DecoratedTokenRefreshView LSTokenBlacklistView", "GET POST", _as_it_is),
    (
        "task_page ProjectAPI ProjectStateAPI ProjectColumnsAPI LabelStreamHistoryAPI own_work",
        "GET",
        lists.project_only,
    ),
    ("ViewAPI", "GET", lists.tabs),
    ("ProjectListAPI ProjectCountsListAPI", "GET", lists.projects),
    ("MLBackendListAPI LabelLinkAPI", "GET", lists.nothing),
    ("TaskListAPI", "GET", lists.tasks),
    ("AnnotationsListAPI", "GET", labelling.own_annotations),
    ("UserAPI", "GET PATCH", lists.people),
)
_FILES = ("/static/", "/react-app/", "/favicon.ico", "/sw.js", "/sw-fallback.js", "/data/avatars/")


def size_limit(proceed: Callable[[Any], Response]) -> Callable[[Any], Response]:
    """The first middleware, since others read the body and would fail on it."""

    def within_the_limit(request: Any) -> Response:
        length = request.headers.get("Content-Length") or ""
        if length.isdecimal() and int(length) > MAX_REQUEST_BYTES:
            message = f"This is over the limit of {MAX_REQUEST_BYTES // 2**20} MB. Split it into smaller files."
            while request.read(2**20):  # a browser that cannot finish sending shows no reply
                pass
            return JsonResponse({"detail": message}, status=413)
        return proceed(request)

    return within_the_limit


class Guard:
    def __init__(self, proceed: Callable[[Any], Response]) -> None:
        self.proceed = proceed

    def __call__(self, request: Any) -> Response:
        return self.proceed(request)

    def process_view(self, request: Any, view: Any, _arguments: Any, keywords: dict[str, Any]) -> Response:
        if request.path_info.startswith(_FILES) or not (member := _member(request)):
            return None  # Label Studio turns strangers away itself
        request.is_knowns_manager = member.is_manager
        route = view_name(request.resolver_match, view), request.method
        handler = (FOR_MANAGERS_TOO if member.is_manager else FOR_ANNOTATORS).get(route)
        if handler is None and member.is_manager:
            return None
        try:
            number = str(keywords.get("pk", 0))
            if handler is None or not number.isdecimal():
                raise Refused(EXCLUDED if member.is_excluded and not member.is_manager else FOR_MANAGERS)
            request.user = member.user  # Label Studio's models read it, and a token has not set it yet
            CurrentContext.set_user(member.user)
            return handler(Call(request, member, int(number)))
        except Refused as refusal:
            return refuse(request, refusal)
        except InputError as error:
            return JsonResponse({"detail": str(error)}, status=400)
        except Http404:
            return JsonResponse({"detail": "Not found."}, status=404)


def view_name(match: Any, view: Any) -> str:
    """The view's class or function. The login and sign-up views lose their names to a decorator."""
    name: str = getattr(view, "cls", view).__name__
    if "admin" in match.namespaces or "rest_framework" in match.namespaces:  # they have a `logout` of their own
        return ""
    return str(match.url_name).replace("-", "_") if name == "wrapper" else name


def _member(request: Any) -> Member | None:
    """A token counts before a session, as in the API.

    If the two differ, the lesser role holds: pages read the session.
    """
    users = [request.user] if request.user.is_authenticated else []
    try:
        by_token = TokenAuthenticationPhaseout().authenticate(request)
    except AuthenticationFailed:
        by_token = None
    members = [Member.of(user) for user in ([by_token[0]] if by_token else []) + users]
    return min(members, key=lambda found: found.is_manager, default=None)


def refuse(request: Any, refusal: Refused) -> Response:
    said = {"detail": str(refusal)} | ({"link": asdict(refusal.link)} if refusal.link else {})
    if "text/html" in request.headers.get("Accept", ""):
        return render(request, "studio_plugin/refused.html", said, status=refusal.status)
    # With this the editor shows the reason, and not a runtime error.
    shown = {"display_context": {"reason": "PAUSED"}} if refusal.status == 403 else {}
    return JsonResponse(said | shown, status=refusal.status)
