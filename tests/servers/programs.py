"""Find, start and stop real programs, on loopback only."""

import itertools
import os
import random
import select
import shutil
import signal
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
import requests

DEPLOYMENT = Path(__file__).parents[2] / "mlflow"
# Flags that disable Chromium's background network traffic.
CHROMIUM_OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
]

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
_PROGRAM_DIRECTORIES = [_CACHE / "plaudit/servers/bin", *Path("/usr/lib/postgresql").glob("*/bin")]
# Below the ephemeral range, so that no outgoing connection takes a selected port.
_PORTS = itertools.count(random.randrange(15_000, 30_000))


def find_program(name):
    path = os.pathsep.join([*map(str, _PROGRAM_DIRECTORIES), os.environ["PATH"]])
    return shutil.which(name, path=path) or pytest.fail(
        f"{name} is not installed. .ci/run installs what these tests need.", pytrace=False
    )


def find_free_port():
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError


def is_responding(url, **options):
    try:
        return requests.get(url, timeout=5, **options).ok
    except OSError:
        return False


@contextmanager
def run_program(command, directory, ready, **options):
    """Run a server for the block, which begins once `ready()` returns True."""
    log = directory / f"{Path(command[0]).name}.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command, cwd=directory, stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        deadline = time.monotonic() + 240
        while not ready():
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{command[0]} did not start:\n{log.read_text()[-4000:]}")
            time.sleep(0.1)
        yield
    finally:
        process.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            process.wait(3)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Relay:
    """A TCP proxy that injects faults: `down` closes each connection, `silent` never responds.

    `fading` becomes `silent` at the first upload. The next request whose first line contains
    `lost` reaches the server, and its response is dropped.
    """

    def __init__(self, target_port):
        self.state = "up"
        self.lost = None
        self.fault_hit = threading.Event()  # set when a request hits the fault
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept_connections, daemon=True).start()

    def close(self):
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    @contextmanager
    def inject_fault(self, state):
        self.fault_hit.clear()
        self.state = state
        try:
            yield
        finally:
            self.state = "up"

    def _accept_connections(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._forward_traffic, args=[client], daemon=True).start()

    def _forward_traffic(self, client):
        drop_response = False
        with suppress(OSError), client, socket.create_connection(self._target) as server:
            while True:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(1 << 16)
                if not data:
                    return
                if self.lost and self.lost in data.partition(b"\n")[0]:
                    self.lost, drop_response = None, True
                if drop_response and source is server:
                    return
                if self.state == "fading" and data.startswith(b"PUT "):
                    self.state = "silent"
                if self.state not in ("up", "fading"):
                    break
                (server if source is client else client).sendall(data)
            self.fault_hit.set()
            while self.state == "silent":
                time.sleep(0.1)
