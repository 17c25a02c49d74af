"""All that runs a model. Internal, apart from `ml_backend.model` and `ml_backend._wsgi`."""

import os

__all__: list[str] = []

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the hub's client is imported
# oneDNN compiles a kernel for each shape of matrix, and it and PyTorch would each keep a thousand: 300 MB or so.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
os.environ.setdefault("LRU_CACHE_CAPACITY", "128")
