import os
import subprocess
import sys


def test_label_studio_reaches_its_backend_past_a_proxy():
    """It calls with `requests`. Nothing is sent here: the library only says which way it would go."""
    code = (
        "from studio_plugin.environment import prepare; prepare(); from requests.utils import should_bypass_proxies; "
        "print([should_bypass_proxies(f'http://{host}', None) for host in ('127.0.0.1', 'b.example', 'a.example')])"
    )
    given = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    given |= {"HTTP_PROXY": "http://proxy.example", "NO_PROXY": "b.example"}
    assert subprocess.check_output([sys.executable, "-c", code], env=given, text=True) == "[True, True, False]\n"
