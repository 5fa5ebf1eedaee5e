import socket
from pathlib import Path

import pytest
from rest import BEARER, TOKEN, run_server

from plaudit.server.access import read_token

BODY = {"texts": ["Cold soup."]}


@pytest.fixture(scope="module")
def token_client(models):
    with run_server(models, TOKEN) as client:
        yield client


@pytest.mark.parametrize("header", [None, "", "Bearer", f"Bearer {TOKEN}x", TOKEN, "Bearer é"])
def test_only_status_and_pages_are_public(token_client, header):
    headers = {"Authorization": header}
    response = token_client.post(json=BODY, headers=headers)
    assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert token_client.get("/metrics", headers=headers).status_code == 401
    assert token_client.get("/health", headers=headers).json() == {"status": "ok"}
    assert [token_client.get(path, headers=headers).status_code for path in ("/", "/docs")] == [
        200,
        200,
    ]


def test_token_grants_access_with_any_host_header(token_client):
    headers = BEARER | {"Host": "plaudit.example"}
    assert token_client.post(json=BODY, headers=headers).status_code == 200
    assert token_client.get("/metrics", headers=headers).status_code == 200
    assert "model" in token_client.get("/health", headers=headers).json()


@pytest.mark.parametrize(
    ("host", "origin", "status"),
    [
        ("localhost:8000", "http://localhost:8000", 200),
        ("[::1]:9", None, 200),
        ("127.0.0.1", None, 200),
        ("rebound.example:8000", "http://rebound.example:8000", 403),
        ("localhost.example", None, 403),
        ("localhost:8000", "https://site.example", 403),
        ("localhost:8000", "http://localhost:3000", 403),
        ("localhost:8000", "null", 403),
    ],
)
def test_server_without_token_rejects_other_hosts_and_origins(client, host, origin, status):
    headers = {"Host": host, "Origin": origin}
    assert client.post(json=BODY, headers=headers).status_code == status
    assert client.get("/health", headers=headers).status_code == status


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "plaudit.example"])
def test_non_loopback_host_requires_token(expect_error, host):
    assert "needs a token" in expect_error("serve", "--model=none", "--host", host)


def test_token_is_read_from_file_or_environment(monkeypatch):
    Path("token").write_text(f"{TOKEN}\r\n", encoding="utf-8-sig")
    assert read_token(None) is None
    monkeypatch.setenv("PLAUDIT_TOKEN", TOKEN[::-1])
    assert (read_token(None), read_token(Path("token"))) == (TOKEN[::-1], TOKEN)


@pytest.mark.parametrize("token", ["", "hunter2", "hunter2 and many more words"])
def test_weak_token_is_rejected_and_not_printed(expect_error, monkeypatch, token):
    monkeypatch.setenv("PLAUDIT_TOKEN", token)
    message = expect_error("serve", "--model=none", "--port=0")
    assert ("PLAUDIT_TOKEN holds no token" in message, "hunter2" in message) == (True, False)


def test_startup_errors_print_one_message(expect_error):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert f"Port {port} is in use" in expect_error("serve", "--model=none", "--port", port)
    assert "none is not a model" in expect_error("serve", "--model=none", "--port=0")
    assert "lost: No such file" in expect_error("serve", "--model=none", "--token-file=lost")
