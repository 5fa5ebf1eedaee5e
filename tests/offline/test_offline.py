"""With its models cached, Plaudit opens no connection. sitecustomize.py blocks each attempt."""

import json
import os
import shutil
import socket
import sys
from pathlib import Path

import pytest
from tiny_encoder import get_tiny_encoder

# One process for all commands, since each would spend seconds on imports.
COMMANDS = """
import shlex, sys
from plaudit.cli import main

for command in sys.argv[1:]:
    try:
        main(shlex.split(command))
    except SystemExit as system_exit:
        assert not system_exit.code, command
"""


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture
def run_offline(shell, listener, tmp_path):
    """Run Python as a user would: no variable disables telemetry or says that this is CI."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in ("PATH", "OMP_NUM_THREADS", "PLAUDIT_CACHE") or name.startswith("AWS_")
    }
    paths = [str(Path(__file__).parent), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment |= {
        "HF_ENDPOINT": f"http://127.0.0.1:{listener.getsockname()[1]}",
        "HOME": str(tmp_path),
        "NETWORK_LOG": str(tmp_path / "network.log"),
        "PYTHONPATH": os.pathsep.join(paths),
    }

    def run(script, *arguments):
        Path("network.log").touch()
        outcome = shell(sys.executable, "-c", script, *arguments, env=environment, check=False)
        return outcome, Path("network.log").read_text()

    return run


@pytest.mark.parametrize(
    ("script", "event"),
    [
        ("socket.socket().connect(ADDRESS)", "socket.connect"),
        ("socket.create_connection(ADDRESS)", "socket.getaddrinfo"),
        ("open('onnxruntime.py', 'w').close(); import onnxruntime", "import"),
    ],
)
def test_audit_hook_logs_and_blocks_connection(run_offline, listener, script, event):
    outcome, attempts = run_offline(f"import socket; ADDRESS = {listener.getsockname()}; {script}")
    assert (outcome.status, attempts.split()[0]) == (1, event)
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_run_with_cached_models_opens_no_connection(run_offline, tiny_data):
    cached, revision = Path(".cache/huggingface/hub/models--tiny--encoder"), "0" * 40
    shutil.copytree(get_tiny_encoder(), cached / "snapshots" / revision)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(revision)
    shutil.copy(tiny_data, "tiny.jsonl")

    outcome, attempts = run_offline(
        COMMANDS,
        "train tiny.jsonl --model onepass --out onepass --register shop "
        "--set encoder=tiny/encoder --set layers=1 --set epochs=1 --set precision=fp32",
        "train tiny.jsonl --model asgcn --out asgcn --vectors none --set hidden=4 --set epochs=1",
        "analyze tiny.jsonl --model models:/shop/1 --out results.jsonl",
        "report results.jsonl --out report.html",
        "report results.jsonl --out report.xlsx",
        "evaluate asgcn tiny.jsonl --json",
    )

    assert attempts == ""
    assert outcome.status == 0, outcome.err
    assert "accuracy" in json.loads(outcome.out.splitlines()[-1])
