"""Run `plaudit` under resource limits in a fork, which inherits the imported libraries."""

import multiprocessing
import os
import re
import resource
import signal
import sys
import traceback
import warnings
from pathlib import Path

import pytest

from plaudit.cli import main
from plaudit.io.console import report_errors

EXTRA_MEMORY = 2 * 2**30
CPU_SECONDS = 60


def run_child(arguments, max_file_size, sigxfsz_handler):
    """Set the limits of this process, run the command, and return its exit status."""
    used_memory = (
        int(re.search(r"VmData:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024
    )
    limits = {
        "DATA": used_memory + EXTRA_MEMORY,
        "CPU": CPU_SECONDS,
        "FSIZE": max_file_size,
        "CORE": 0,
    }
    for name, limit in limits.items():
        if limit is not None:
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))
    signal.signal(signal.SIGXFSZ, sigxfsz_handler)
    signal.alarm(5 * CPU_SECONDS)
    sys.dont_write_bytecode = True
    # The test process's fork server is not a child of this process, which cannot reuse it.
    multiprocessing.set_start_method("fork", force=True)
    try:
        if callable(arguments[0]):  # a step that only Kubeflow's components call
            with report_errors():
                arguments[0](*arguments[1:])
            return 0
        main([str(argument) for argument in arguments])
    except SystemExit as system_exit:
        return system_exit.code or 0
    except BaseException:
        traceback.print_exc()
    return 1


@pytest.fixture
def capped():
    """Return a function that runs a command in a fork and returns its exit status and output.

    A write beyond `free_bytes` bytes fails or, with `fatal`, kills the process.
    """
    if sys.platform != "linux":
        pytest.skip("requires Linux resource limits")

    def run(*arguments, free_bytes=None, fatal=False):
        read_fd, write_fd = os.pipe()
        with warnings.catch_warnings(action="ignore"):  # about idle threads
            child_pid = os.fork()
        if not child_pid:
            status = 1
            try:
                sys.stdout = sys.stderr = os.fdopen(write_fd, "w", buffering=1)
                status = run_child(
                    arguments, free_bytes, signal.SIG_DFL if fatal else signal.SIG_IGN
                )
            finally:
                os._exit(status)
        os.close(write_fd)
        with os.fdopen(read_fd) as pipe:
            output = pipe.read()
        return os.waitstatus_to_exitcode(os.waitpid(child_pid, 0)[1]), output

    return run


@pytest.fixture
def expect_error(capped):
    """Return a function that asserts exit status 2 and one error message, and returns it."""

    def run(*arguments, **limits):
        status, output = capped(*arguments, **limits)
        assert (status, output.count("Error: "), "Traceback" in output) == (2, 1, False), output[
            -3000:
        ]
        return output.partition("Error: ")[2]

    return run
