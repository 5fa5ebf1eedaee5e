import hashlib
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import trustme

from plaudit.config.settings import Source
from plaudit.data.loader import DatasetLoader
from plaudit.errors import PlauditError
from plaudit.io.sources import open_source

CONTENT = b'{"text": "Hot lid."}\n'
INVALID_CONTENT = CONTENT + b"{\n"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()
WRONG_CHECKSUM = "a" * 64


class FileHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.partition("?")[0]
        body = INVALID_CONTENT if name == "/broken.jsonl" else CONTENT
        self.send_response(404 if name == "/absent.jsonl" else 200)
        self.send_header(
            "Content-Length", str(len(body) + (99 if name == "/truncated.jsonl" else 0))
        )
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="module")
def server():
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with (
        HTTPServer(("127.0.0.1", 0), FileHandler) as http_server,
        authority.cert_pem.tempfile() as ca_path,
    ):
        http_server.socket = context.wrap_socket(http_server.socket, server_side=True)
        threading.Thread(target=http_server.serve_forever, args=[0.02], daemon=True).start()
        yield f"127.0.0.1:{http_server.server_port}", ca_path
        http_server.shutdown()


@pytest.fixture
def host(server, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", server[1])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return server[0]


def read_source(path, sha256=None):
    with open_source(Source(path=path, sha256=sha256)) as files:
        return [(file.name, file.read_bytes()) for file in files]


def test_download_is_verified_and_deleted_after_use(host):
    source = Source(path=f"https://{host}/my%20reviews.jsonl?key=1", sha256=CHECKSUM.upper())
    with open_source(source) as (file,):
        assert (file.name, file.read_bytes()) == ("my reviews.jsonl", CONTENT)
    assert not file.exists()


@pytest.mark.parametrize(
    ("name", "sha256", "message"),
    [
        ("reviews.jsonl", None, "needs a checksum"),
        ("reviews.jsonl", WRONG_CHECKSUM, f"does not have the checksum {WRONG_CHECKSUM}"),
        ("absent.jsonl", CHECKSUM, "status 404"),
        ("truncated.jsonl", CHECKSUM, "Cannot download"),
        ("broken.jsonl", hashlib.sha256(INVALID_CONTENT).hexdigest(), "line 2 is not valid JSON"),
    ],
)
def test_download_error_names_url_without_credentials(host, capfd, name, sha256, message):
    source = Source(path=f"https://ann:hunter2@{host}/{name}?signature=hunter2", sha256=sha256)
    with pytest.raises(PlauditError, match=message) as error_info:
        list(DatasetLoader().read(source))
    assert f"https://{host}/{name} " in str(error_info.value)
    assert "hunter2" not in str(error_info.value) + "".join(capfd.readouterr())


def test_untrusted_certificate_is_rejected(host, monkeypatch):
    with trustme.CA().cert_pem.tempfile() as other_ca_path:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", other_ca_path)
        with pytest.raises(PlauditError, match="SSLError"):
            read_source(f"https://{host}/reviews.jsonl", CHECKSUM)


def test_plain_http_is_rejected(host):
    with pytest.raises(PlauditError, match=r"^Cannot read http:// URIs\. Use https://"):
        read_source(f"http://{host}/reviews.jsonl", CHECKSUM)


def test_directory_yields_visible_files_in_order():
    for name in "b", "a/z", ".DS_Store", ".git/config":
        Path("data [1]", name).parent.mkdir(parents=True, exist_ok=True)
        Path("data [1]", name).write_bytes(CONTENT)
    assert read_source("data [1]") == [("z", CONTENT), ("b", CONTENT)]
    with pytest.raises(PlauditError, match="contains several files"):
        read_source("data [1]", CHECKSUM)


def test_local_checksum_is_verified():
    Path("reviews").write_bytes(CONTENT)
    assert read_source("reviews", CHECKSUM) == [("reviews", CONTENT)]
    with pytest.raises(
        PlauditError, match=f"reviews has the checksum {CHECKSUM}, not {WRONG_CHECKSUM}"
    ):
        read_source("reviews", WRONG_CHECKSUM)


@pytest.mark.parametrize(("path", "message"), [("absent", "does not exist"), (".", "is empty")])
def test_missing_or_empty_source_is_rejected(path, message):
    with pytest.raises(PlauditError, match=message):
        read_source(path)
