"""Access control: a bearer token or, if none is configured, loopback clients only."""

import hmac
import ipaddress
import os
import re
from pathlib import Path

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from plaudit.errors import PlauditError

TOKEN_VARIABLE = "PLAUDIT_TOKEN"
TOKEN_HINT = f"Set {TOKEN_VARIABLE} or pass --token-file; `openssl rand -hex 24` generates a token."
_MIN_TOKEN_LENGTH = 16


def read_token(file: Path | None) -> str | None:
    """Return the validated token in `file` or else in the environment, or None if unset."""
    token = file.read_text("utf-8-sig", "replace") if file else os.environ.get(TOKEN_VARIABLE)
    # An empty token is rejected too: a secret that failed to load must not disable authentication.
    if token is not None and not re.fullmatch(f"[!-~]{{{_MIN_TOKEN_LENGTH},}}", token.strip()):
        raise PlauditError(
            f"{file or TOKEN_VARIABLE} holds no token of {_MIN_TOKEN_LENGTH} or more ASCII "
            f"characters without spaces. {TOKEN_HINT}"
        )
    return token and token.strip()


def has_token(headers: Headers, token: str | None) -> bool:
    """Return whether `headers` carry `token`, or no token is configured."""
    scheme, _, provided = headers.get("authorization", "").partition(" ")
    return token is None or (
        scheme.lower() == "bearer"
        and hmac.compare_digest(provided.strip().encode(), token.encode())
    )


def require_token(headers: Headers, token: str | None) -> None:
    """Raise HTTP 401 if a token is configured and `headers` lack it."""
    if not has_token(headers, token):
        hint = "Send the server's token as `Authorization: Bearer TOKEN`."
        raise HTTPException(401, hint, {"WWW-Authenticate": "Bearer"})


def is_loopback(host: str) -> bool:
    """Return whether `host` is a loopback IP address or `localhost`."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class LocalOnlyMiddleware:
    """Rejects requests from other web sites to a server that has no token.

    The `Origin` header reveals a cross-site request, and the `Host` header DNS rebinding.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or _is_local_request(Headers(scope=scope)):
            await self._app(scope, receive, send)
            return
        detail = (
            "Without a token, this server accepts only same-origin requests to localhost. "
            f"Call it as localhost, or start it with a token in {TOKEN_VARIABLE}."
        )
        await JSONResponse({"detail": detail}, 403)(scope, receive, send)


def _is_local_request(headers: Headers) -> bool:
    host = headers.get("host", "")
    is_same_origin = headers.get("origin") in (None, f"http://{host}")
    return is_same_origin and is_loopback(re.sub(r":\d+$", "", host).strip("[]"))
