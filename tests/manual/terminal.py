"""A bash session that runs a page's commands.

They run as written, except that a server listens on loopback, on a free port.
"""

import re
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from manual.pages import is_left_out, list_commands
from servers.programs import find_free_port, is_responding, run_program

_DEFAULT_PORTS = {"plaudit serve": 8000, "plaudit ui": 5000, "mlflow models serve": 5001}
_PORT = re.compile(r"(?<=localhost:)\d+|(?<=127\.0\.0\.1:)\d+")


class Terminal(ExitStack):
    def __init__(self, directory, environment):
        super().__init__()
        self.ports = {}  # maps each port in the manual to the port in use
        self._outputs = []
        self._temporary_directory = Path(self.enter_context(tempfile.TemporaryDirectory()))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
        self._environment = environment
        self._bash = self.enter_context(
            subprocess.Popen(["bash", "-euo", "pipefail"], cwd=directory, env=environment, **pipes)
        )

    def follow(self, page, before=None):
        """Run the page. `before` maps a substring of a command to a function to call first."""
        pending_actions = dict(before or {})
        for command in list_commands(page):
            for substring in [key for key in pending_actions if key in command]:
                pending_actions.pop(substring)()
            if is_left_out(command):
                continue
            if server := next((name for name in _DEFAULT_PORTS if name in command), None):
                self._start_server(command, _DEFAULT_PORTS[server])
            else:
                self.run(_PORT.sub(lambda port: str(self.ports[int(port[0])]), command))
        assert not pending_actions, f"{page} has no such command"

    def run(self, command):
        """Assert that `command` succeeds and writes its `--out` paths, and return its output."""
        output_paths = re.findall(r"--out (\S+)", command)
        start = self._temporary_directory / "start"
        start.touch()
        output = self._execute(command)
        for name in output_paths:
            assert self._execute(f"find {name} -type f -size +0 -newer {start}"), (
                f"{name} is missing"
            )
        self._outputs.append((command, output))
        return output

    def get_output(self, substring):
        """Return the output of the first command that contains `substring`."""
        return next(output for command, output in self._outputs if substring in command)

    def _execute(self, command):
        script, stdout_path, stderr_path = (
            self._temporary_directory / name for name in ("script", "out", "err")
        )
        script.write_text(f"{command}\n", encoding="utf-8")
        redirections = f"</dev/null >{stdout_path} 2>{stderr_path}"
        print(f"source {script} {redirections}; echo", file=self._bash.stdin)
        is_alive = self._bash.stdout.readline()
        output, messages = (path.read_text(encoding="utf-8") for path in (stdout_path, stderr_path))
        assert is_alive, f"{command}\n{output[-4000:]}\n{messages[-4000:]}"
        return output

    def _start_server(self, command, default_port):
        """Leave a server running, as in another terminal."""
        port_option = re.search(r"--port (\d+)", command)
        port = self.ports[int(port_option[1]) if port_option else default_port] = find_free_port()
        command = f"{command.replace('0.0.0.0', '127.0.0.1')} --port {port}"
        self.enter_context(
            run_program(
                ["bash", "-c", f"unset -f plaudit; {command}"],
                Path(self._execute("pwd").strip()),
                lambda: is_responding(f"http://127.0.0.1:{port}/health"),
                env=self._environment,
            )
        )
