"""Label Studio's ML backend protocol."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from converters.errors import KnownsError
from converters.records.base import MAX_REQUEST_BYTES
from ml_backend.server.preparer import Preparer, in_project
from ml_backend.server.secret import presents


class _Task(BaseModel, extra="allow"):
    data: dict[str, Any]


class _Prediction(BaseModel):
    tasks: list[_Task]
    label_config: str | None = None


def create_app(preparer: Preparer, secret: str) -> FastAPI:
    """The models are loaded before this listens, and all slow work is the preparer's, so these answer at once."""
    app = FastAPI(openapi_url=None)

    @app.middleware("http")
    async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        if request.url.path != "/health" and not presents(request.headers.get("Authorization", ""), secret):
            return JSONResponse({"detail": "This needs the backend's secret."}, 401, {"WWW-Authenticate": "Basic"})
        if "Transfer-Encoding" in request.headers:
            return JSONResponse({"detail": "A request must state its length."}, 411)
        if int(request.headers.get("Content-Length", 0)) > MAX_REQUEST_BYTES:
            return JSONResponse({"detail": f"A request may have {MAX_REQUEST_BYTES >> 20} MB at most."}, 413)
        return await proceed(request)

    @app.exception_handler(KnownsError)
    async def unavailable(_request: Request, error: KnownsError) -> Response:
        return JSONResponse({"detail": str(error)}, 503)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "UP", "model_class": "Knowns"}

    @app.post("/setup")
    async def setup() -> dict[str, str]:
        return {"model_version": preparer.version}

    @app.post("/predict")
    def predict(request: _Prediction) -> dict[str, Any]:
        tasks = in_project([task.model_dump() for task in request.tasks], request.label_config)
        return {"results": preparer.predict(tasks), "model_version": preparer.version}

    @app.post("/webhook", status_code=201)
    async def webhook(event: dict[str, Any]) -> dict[str, int]:
        return {"queued": preparer.hear(event)}

    return app
