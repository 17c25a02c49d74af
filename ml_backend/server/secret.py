"""The backend's secret, as Label Studio presents it."""

import base64
import binascii
import secrets

SECRET_VARIABLE = "KNOWNS_BACKEND_SECRET"


def presents(authorization: str, secret: str) -> bool:
    """As the password of basic authentication, with any user name, or as a bearer token."""
    scheme, _, credentials = authorization.partition(" ")
    given = credentials.encode()
    if scheme.lower() == "basic":
        try:
            given = base64.b64decode(given).partition(b":")[2]
        except binascii.Error:
            return False
    return bool(secret) and secrets.compare_digest(given, secret.encode())
