"""Downloading a PPDB pack, with resume."""

from collections.abc import Callable
from pathlib import Path

import httpx

from converters.errors import KnownsError
from converters.network import is_local

HOST = "http://nlpgrid.seas.upenn.edu/PPDB/eng/"
_OTHER_WAYS = (
    "You can name a mirror with --url, get any PPDB pack by other means and pass the file as --ppdb FILE, "
    "or work without one."
)


def fetch(url: str, destination: Path, report: Callable[[int, int | None], None]) -> None:
    """Continue from the `.part` file that an interrupted call left. `report` hears bytes done and in all."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_name(destination.name + ".part")
    version = destination.with_name(destination.name + ".part.version")
    try:
        if not _download(url, partial, version, report):
            partial.unlink()
            _download(url, partial, version, report)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = f"status {error.response.status_code}" if isinstance(error, httpx.HTTPStatusError) else error
        raise KnownsError(f"{url} could not be downloaded ({cause}). Run this again to resume. {_OTHER_WAYS}") from None
    version.unlink(missing_ok=True)
    with partial.open("rb") as file:
        is_page = file.read(1024).lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"<", b"{"))
    if is_page:
        partial.unlink()
        raise KnownsError(f"{url} gave a web page, and no rule file. {_OTHER_WAYS}")
    partial.replace(destination)


def _download(url: str, partial: Path, version: Path, report: Callable[[int, int | None], None]) -> bool:
    """False if the server has nothing past what is here, so that the part cannot be trusted."""
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
        if version.exists() and (validator := version.read_text()):
            headers["If-Range"] = validator  # a file that changed since then comes whole
    with httpx.stream(
        "GET", url, headers=headers, follow_redirects=True, timeout=30, trust_env=not is_local(url)
    ) as response:
        if have and response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
            return False
        response.raise_for_status()
        have = have if response.status_code == httpx.codes.PARTIAL_CONTENT else 0
        length = response.headers.get("Content-Length", "")
        version.write_text(response.headers.get("ETag") or response.headers.get("Last-Modified", ""))
        with partial.open("ab" if have else "wb") as file:
            for block in response.iter_raw():
                file.write(block)
                report(file.tell(), have + int(length) if length.isdecimal() else None)
    return True
