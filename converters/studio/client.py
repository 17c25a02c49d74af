"""The few calls that Knowns makes to Label Studio, stock or with the plugin."""

import json
import re
from collections.abc import Generator, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import httpx

from converters.errors import KnownsError
from converters.io.files import replacing
from converters.studio.exports import PROJECTS, Project

_BYTES_A_BATCH = 8 * 2**20
_MARK = re.compile(r"Knowns study (\S+), ([\w-]+)\.")


class StudioError(KnownsError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def project_mark(study: str, project: Project) -> str:
    """Stands in a project's description, so that it is found again however it is renamed."""
    return f"Knowns study {study}, {project}."


class Studio:
    """A connection with a legacy token or a personal one."""

    def __init__(self, url: str, token: str) -> None:
        self.url = url.rstrip("/")
        if not re.match(r"https?://[^/\s]+", self.url):
            raise KnownsError(f"{url!r} is no address of a Label Studio; it must start with http:// or https://.")
        if not (token.strip().isascii() and token.strip().isprintable()):
            raise KnownsError("The token has characters that no token has; copy it again from Account & Settings.")
        self._http = httpx.Client(
            base_url=self.url, auth=_Token(self.url, token.strip()), timeout=httpx.Timeout(600, connect=10)
        )

    def call(self, method: str, path: str, **request: Any) -> Any:
        try:
            response = self._http.request(method, path, **request)
            self._check(response)
            return response.json() if response.content else None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._unreachable(error) from None
        except json.JSONDecodeError:
            raise StudioError(f"{self.url} does not answer as a Label Studio does.") from None

    def plugin(self, method: str, path: str, **request: Any) -> Any:
        if not self.has_plugin():
            raise StudioError(f"This needs the Knowns plugin, and the Label Studio at {self.url} runs without it.", 404)
        return self.call(method, f"/knowns/api/{path}", **request)

    def has_plugin(self) -> bool:
        try:
            return bool(self.call("GET", "/knowns/api/"))
        except StudioError as error:
            if error.status == httpx.codes.NOT_FOUND:
                return False
            raise

    def projects(self, study: str) -> dict[Project, int]:
        """The ids of those of a study's projects that exist."""
        listed = list(self._pages("/api/projects/", "results", include="id,description"))
        return {
            project: found["id"]
            for project in PROJECTS
            for found in listed
            if project_mark(study, project) in (found["description"] or "")
        }

    def siblings(self, project_id: int) -> dict[Project, int]:
        """All the projects of the study that this one belongs to."""
        mark = _MARK.search(self.call("GET", f"/api/projects/{project_id}/")["description"] or "")
        return self.projects(mark[1]) if mark else {}

    def loaded(self, project_id: int) -> set[tuple[str, str]]:
        """The split and id of each pair that the project has."""
        if self.has_plugin():
            return {(split, pair) for split, pair in self.plugin("GET", f"projects/{project_id}/pairs")}
        tasks = self._pages("/api/tasks/", "tasks", project=project_id, include="id,data")
        return {(task["data"].get("split"), task["data"].get("id")) for task in tasks}

    def import_tasks(self, project_id: int, tasks: Iterable[Any]) -> int:
        """Import in batches, each of which the server takes whole or not at all. Returns how many it took."""
        headers, path = {"Content-Type": "application/json"}, f"/api/projects/{project_id}/import"
        return sum(self.call("POST", path, content=batch, headers=headers)["task_count"] for batch in _batches(tasks))

    def export(self, project_id: int, path: Path) -> None:
        """The full JSON export, as received. An interrupted download leaves no file."""
        query = {"exportType": "JSON", "download_all_tasks": "true"}
        try:
            with self._http.stream("GET", f"/api/projects/{project_id}/export", params=query) as response:
                self._check(response)
                with replacing(path) as scratch, scratch.open("wb") as file:
                    file.writelines(response.iter_bytes())
        except httpx.HTTPError as error:
            raise self._unreachable(error) from None

    def _pages(self, path: str, key: str, **query: Any) -> Iterator[Any]:
        for page in count(1):
            try:
                items = self.call("GET", path, params={"page": page, "page_size": 100, **query})[key]
            except StudioError as error:
                if page > 1 and error.status == httpx.codes.NOT_FOUND:  # the page past the end
                    return
                raise
            yield from items
            if len(items) < 100:
                return

    def _check(self, response: httpx.Response) -> None:
        if response.is_success:
            return
        response.read()
        try:
            body = response.json()
            detail = body.get("validation_errors") or body.get("detail") or body
        except (ValueError, AttributeError):
            detail = response.reason_phrase
        if response.status_code == httpx.codes.UNAUTHORIZED:
            message = f"Label Studio at {self.url} refused the token ({detail}). Get one under Account & Settings."
        else:
            message = (
                f"Label Studio answered {response.status_code} to {response.request.url.path}: {str(detail)[:500]}"
            )
        raise StudioError(message, response.status_code)

    def _unreachable(self, error: Exception) -> StudioError:
        return StudioError(
            f"Label Studio cannot be reached at {self.url} ({error}). Is it running? `knowns up` starts it."
        )


class _Token(httpx.Auth):
    """A personal token is a JWT, to be exchanged for an access token whenever that has expired."""

    def __init__(self, url: str, token: str) -> None:
        self.url, self.token = url, token
        self.is_personal = token.count(".") == 2
        self.header = f"{'Bearer' if self.is_personal else 'Token'} {token}"

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        request.headers["Authorization"] = self.header
        response = yield request
        if self.is_personal and response.status_code == httpx.codes.UNAUTHORIZED:
            exchange = yield httpx.Request(
                "POST", f"{self.url}/api/token/refresh/", json={"refresh": self.token}, extensions=request.extensions
            )
            if exchange.is_success:
                self.header = request.headers["Authorization"] = f"Bearer {json.loads(exchange.read())['access']}"
                yield request


def _batches(tasks: Iterable[Any]) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    for task in tasks:
        batch.append(json.dumps(task))
        if (size := size + len(batch[-1])) > _BYTES_A_BATCH:
            yield f"[{','.join(batch)}]"
            batch, size = [], 0
    if batch:
        yield f"[{','.join(batch)}]"
