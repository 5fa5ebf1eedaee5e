"""Fixtures and hooks that avoid repeated setup: imports, training and database migrations."""

import functools
import gc
import inspect
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest
from filelock import FileLock
from servers.programs import run_program


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Exclude the imported libraries from garbage collection, which takes 0.5 s to scan them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def register_stack_files():
    """Keep `inspect.stack()` fast, which KFP calls hundreds of times to compile a pipeline.

    An xdist worker's outer frames belong to no module, so each call would scan all of sys.modules.
    """
    for frame in inspect.stack():
        inspect.modulesbyfile.setdefault(frame.filename, "__main__")


@pytest.fixture(scope="session")
def build_once(tmp_path_factory):
    """Return a function that calls `build(directory)` once for all xdist workers."""
    root = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        root = root.parent

    def get_directory(name, build):
        directory, done_path = root / f"shared-{name}", root / f"shared-{name}.done"
        with FileLock(f"{directory}.lock"):
            if not done_path.exists():
                shutil.rmtree(directory, ignore_errors=True)  # left by a failed build
                directory.mkdir()
                build(directory)
                done_path.touch()
        return directory

    return get_directory


@contextmanager
def run_fork_server(log_directory, environment):
    """Run fork_server.py, and yield the variables that make bash send it `plaudit` commands."""
    # pytest's directories can exceed the 108 bytes that a socket's path may have.
    with tempfile.TemporaryDirectory() as socket_directory:
        script = Path(__file__).with_name("fork_server.py")
        socket_path = Path(socket_directory, "socket")
        command = [sys.executable, "-P", script, socket_path]
        with run_program(command, log_directory, socket_path.exists, env=environment):
            function = f'() {{ "{sys.executable}" -IS "{script}" {socket_path} "$@"; }}'
            # DVC runs each stage in $SHELL, which inherits the exported function.
            yield {"SHELL": shutil.which("bash"), "BASH_FUNC_plaudit%%": function}


@pytest.fixture(scope="session")
def get_fork_variables(tmp_path_factory, cache):
    """Return a function that starts a fork server at its first call and returns its variables."""
    environment = dict(os.environ)  # without the variables that a later test sets
    with ExitStack() as stack:
        variables = {}

        def get_variables():
            if not variables:
                server = run_fork_server(tmp_path_factory.mktemp("fork-server"), environment)
                variables.update(stack.enter_context(server))
            return variables

        yield get_variables


@pytest.fixture(scope="session", autouse=True)
def reuse_mlflow_schema():
    """Run MLflow's migrations for the first SQLite database only, and copy it for the others."""
    if "mlflow" not in sys.modules:  # no collected test module imports it
        yield
        return
    from mlflow.store.db import utils

    migrate, worker_pid = utils._initialize_tables, os.getpid()
    template = sqlite3.connect(":memory:", check_same_thread=False)

    def initialize_tables(engine):
        if os.getpid() != worker_pid:  # a fault test's fork, which interrupts the real migrations
            migrate(engine)
            return
        with closing(engine.raw_connection()) as connection:
            database = connection.driver_connection
            if has_tables(template) and not has_tables(database):
                template.backup(database)
                return
            migrate(engine)
            if not has_tables(template):
                database.backup(template)

    with closing(template), pytest.MonkeyPatch.context() as patch:
        patch.setattr(utils, "_initialize_tables", initialize_tables)
        patch.setattr(
            utils, "_get_latest_schema_revision", functools.cache(utils._get_latest_schema_revision)
        )
        yield


def has_tables(database):
    return bool(database.execute("SELECT 1 FROM sqlite_master").fetchall())
