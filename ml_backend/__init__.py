"""All that runs a model. Internal, apart from `ml_backend.model` and `ml_backend._wsgi`."""

import os

__all__: list[str] = []

# Both are read when their library is imported. Without huge pages, a fifth of PyTorch's time goes to page faults.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
