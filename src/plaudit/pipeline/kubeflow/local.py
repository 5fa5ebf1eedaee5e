"""Run a compiled pipeline on this machine, each step's own command as a process."""

import re
import sys
import threading
import warnings
from collections.abc import Mapping
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any

from kfp import local
from kfp.components import load_component_from_file

from plaudit.errors import PlauditError

_KFP_LOG_LINE = re.compile(r"\[KFP Executor|Streamed logs|finished with status|Cleaned up|^[][-]*$")
_ANSI_COLOUR = re.compile(r"\x1b\[\d+m")


def run_locally(path: Path, arguments: Mapping[str, Any], root: Path, outputs: Path) -> None:
    """Run the compiled pipeline at `path` in the project `root`, with artifacts in `outputs`."""
    with chdir(root), redirect_stdout(_LogFilter()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="kfp")  # about options that only a cluster applies
        local.init(local.SubprocessRunner(use_venv=False), pipeline_root=str(outputs))
        try:
            load_component_from_file(str(path))(**arguments)
        except RuntimeError:
            raise PlauditError("A step of the pipeline failed. Its message is above.") from None


class _LogFilter(threading.local):
    """A stream that passes the steps' messages to standard error, without KFP's own output.

    The items of a loop print from threads, so each thread has a state of its own.
    """

    def __init__(self) -> None:
        self._pending = ""
        self._dump_terminator: str | None = None

    def write(self, text: str) -> int:
        *lines, self._pending = (self._pending + text).split("\n")
        for line in (_ANSI_COLOUR.sub("", line) for line in lines):
            if self._dump_terminator and "Error" not in line:
                self._dump_terminator = (
                    None if line.startswith(self._dump_terminator) else self._dump_terminator
                )
            elif line.endswith("Got executor_input:"):
                self._dump_terminator = line[: len(line) - len(line.lstrip())] + "}"
            elif re.search(r" - INFO - Task '.*' outputs:$", line):
                self._dump_terminator = "----"
            elif not _KFP_LOG_LINE.search(line.strip()):
                sys.stderr.write(f"{line}\n")
        return len(text)

    def flush(self) -> None:
        sys.stderr.flush()
