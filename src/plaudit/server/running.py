"""`plaudit serve`: bind the port, load the model, and serve until a signal arrives."""

import errno
import logging
import os
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn

from plaudit.errors import PlauditError
from plaudit.server.access import TOKEN_HINT, is_loopback, read_token
from plaudit.server.app import create_app
from plaudit.server.models import ModelManager

log = logging.getLogger(__name__)

# Longer than the idle timeout of load balancers, which would otherwise reuse a closing connection.
_KEEP_ALIVE_SECONDS = 75


def serve_model(
    model: str | None, host: str, port: int, token_file: Path | None, poll_seconds: float
) -> None:
    """Serve `model` until SIGINT or SIGTERM, and resolve its alias every `poll_seconds`."""
    token = read_token(token_file)
    if token is None and not is_loopback(host):
        raise PlauditError(f"Other machines can reach {host!r}, so it needs a token. {TOKEN_HINT}")
    is_ipv6 = ":" in host
    with socket.socket(socket.AF_INET6 if is_ipv6 else socket.AF_INET) as listener:
        # On Windows the option would let two servers share a port.
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        with _translate_socket_errors(host, port):  # first, as training a starter takes minutes
            listener.bind((host, port))
        models = ModelManager(model)
        server = build_server(models, token)
        with _translate_socket_errors(host, port):
            listener.listen()
        # uvicorn completes the accepted requests, and then raises the signal again.
        for signal_number in signal.SIGINT, signal.SIGTERM:
            signal.signal(signal_number, server.handle_exit)
        log.info(
            "Serving %s at http://%s:%d/ with its API at /docs. Press Ctrl+C to stop.",
            models.current.uri or models.current.describe()["name"],
            f"[{host}]" if is_ipv6 else host,
            listener.getsockname()[1],
        )
        with models.poll_alias(poll_seconds):
            server.run([listener])


def build_server(models: ModelManager, token: str | None) -> uvicorn.Server:
    """Return a configured uvicorn server that is not yet running."""
    config = uvicorn.Config(
        create_app(models, token),
        ws="none",
        lifespan="off",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
    )
    return uvicorn.Server(config)


@contextmanager
def _translate_socket_errors(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = (
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        )
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is in use. Stop the process that uses it, or change --port."
        raise PlauditError(message) from None
