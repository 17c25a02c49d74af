"""label-studio-ml's Flask application around `KnownsModel`: `gunicorn ml_backend._wsgi:app`, or run this module."""

import os
from typing import Any

from flask import jsonify, request
from label_studio_ml.api import init_app

from converters.errors import KnownsError
from converters.records.base import MAX_REQUEST_BYTES
from ml_backend.model import KnownsModel, preparer
from ml_backend.server.secret import SECRET_VARIABLE, presents

__all__ = ["app"]

if not os.environ.get(SECRET_VARIABLE):
    raise KnownsError(f"Set {SECRET_VARIABLE}, and give it to Label Studio as the backend's basic-auth password.")
preparer()  # now, and not within a request's time limit
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=preparer)
app = init_app(model_class=KnownsModel)
app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES


@app.before_request
def _guard() -> Any:
    """Webhooks are answered here, because the SDK takes each for a call to train a new model version."""
    if request.path != "/health" and not presents(
        request.headers.get("Authorization", ""), os.environ[SECRET_VARIABLE]
    ):
        return jsonify(detail="This needs the backend's secret."), 401
    if request.path == "/webhook":
        return jsonify(queued=preparer().hear(request.get_json() or {})), 201
    return None


@app.after_request
def _with_our_version(response: Any) -> Any:
    """1.0.9 names versions itself. If `/setup` and a prediction differ, each opening of a task adds a prediction."""
    if request.path in ("/setup", "/predict") and response.status_code == 200:
        return jsonify(response.get_json() | {"model_version": preparer().version})
    return response


if __name__ == "__main__":
    app.run(host="127.0.0.1", port=int(os.environ.get("PORT", "9090")))
