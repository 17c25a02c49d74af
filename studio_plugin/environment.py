"""What must be set before Label Studio is imported."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

QUIET = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
    "DISABLE_SIGNUP_WITHOUT_LINK": "true",
}
"""Without these Label Studio calls home, and lets anyone sign up."""


def prepare() -> None:
    # The backend is a local address. Webhooks and URL imports keep their protection.
    defaults = QUIET | {"ML_BLOCK_LOCAL_IP": "false", "DJANGO_SETTINGS_MODULE": "studio_plugin.settings"}
    for name, value in defaults.items():
        os.environ.setdefault(name, value)
    # Calls to the backend carry its secret, and a proxy could not reach it anyway.
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    if direct != "*":
        hosts = dict.fromkeys([*filter(None, direct.split(",")), "127.0.0.1", "localhost", "::1"])
        os.environ.update(dict.fromkeys(("no_proxy", "NO_PROXY"), ",".join(hosts)))
    spec = find_spec("label_studio")
    if spec and spec.origin and (folder := str(Path(spec.origin).parent)) not in sys.path:
        sys.path.insert(0, folder)  # its apps import one another as `core`, `tasks` and so on
