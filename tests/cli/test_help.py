import sys
from importlib import import_module

import pytest
from typer.main import get_command

import plaudit
from plaudit.cli import app
from plaudit.config.extras import require_extra
from plaudit.io.console import report_errors


def test_help_imports_no_heavy_library(shell):
    _, out, err = shell(sys.executable, "-X", "importtime", "-m", "plaudit", "--help")
    imported = {line.rpartition("|")[2].strip() for line in err.splitlines()}
    assert "analyze" in out
    assert "typer" in imported
    assert not imported & {"torch", "spacy", "mlflow", "numpy", "pydantic"}


@pytest.mark.parametrize("command", get_command(app).commands)
def test_every_command_has_help(cli, command):
    status, out, _ = cli(command, "--help")
    assert status == 0
    assert out.startswith(f"Usage: plaudit {command}")
    assert get_command(app).commands[command].help


def test_version_option_prints_version(cli):
    assert cli("--version") == (0, f"plaudit {plaudit.__version__}\n", "")


def test_crash_status_differs_from_gate_rejection(shell):
    program = "from plaudit import cli; cli.app = lambda *_, **__: 1 / 0; cli.main()"
    status, _, err = shell(sys.executable, "-c", program, check=False)
    assert status == 3
    assert "ZeroDivisionError" in err


@pytest.mark.parametrize(
    ("module", "extra"),
    [
        ("torch", "train"),
        ("uvicorn", "server"),
        ("mlflow", "mlflow"),
        ("boto3", "s3"),
        ("kfp", "pipeline"),
    ],
)
def test_missing_module_names_its_extra(module, extra, expect_error, monkeypatch):
    require_extra(extra)
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr("plaudit.cli.app", lambda *_, **__: import_module(module))
    assert f"pip install '.[{extra}]'" in expect_error()
    with pytest.raises(plaudit.PlauditError, match=f"`{extra}` extra .{module} is not installed"):
        require_extra(extra)


def test_missing_module_outside_extras_keeps_its_traceback():
    with pytest.raises(ModuleNotFoundError), report_errors():
        import_module("plaudit_no_such_module")
