"""All that runs a model. Internal, apart from `ml_backend.model` and `ml_backend._wsgi`."""

import os

__all__: list[str] = []

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the hub's client is imported
