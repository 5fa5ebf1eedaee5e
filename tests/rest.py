"""A real server on loopback, in a thread of the test process."""

import socket
import threading
import time
from contextlib import contextmanager

import requests

from plaudit.server.running import build_server

TOKEN = "a-token-for-the-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


class Client:
    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=60, **options)

    def post(self, **options):
        return requests.post(f"{self.url}/analyze", timeout=60, **options)

    def analyze(self, *texts, **fields):
        response = self.post(json={"texts": texts, **fields})
        assert response.status_code == 200, response.text
        return response.json()

    def get_metric(self, name):
        samples = (line.rpartition(" ") for line in self.get("/metrics").text.splitlines())
        return next((float(value) for key, _, value in samples if key == name), 0)

    def start_upload(self, content_length, body_prefix=b""):
        """Send a request's headers and `body_prefix`, and return the connection."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        headers = f"Host: localhost\r\nContent-Length: {content_length}\r\n"
        connection.sendall(f"POST /analyze HTTP/1.1\r\n{headers}\r\n".encode() + body_prefix)
        return connection


@contextmanager
def run_server(models, token=None):
    server = build_server(models, token)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        client = Client(listener.getsockname()[1])
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield client
        finally:
            server.should_exit = True
            thread.join(60)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
