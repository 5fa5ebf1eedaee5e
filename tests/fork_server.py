"""Run `plaudit` commands without their import time, which `dvc repro` pays at each stage.

`fork_server.py SOCKET` imports every module once. `fork_server.py SOCKET ARGUMENT...` makes that
server fork and run the command with the caller's streams, working directory and environment.
"""

import json
import os
import socket
import sys

_LAZY_IMPORTS = (
    "mlflow.store.model_registry.sqlalchemy_store",
    "mlflow.store.tracking.sqlalchemy_store",
    "onnxscript",
    "transformers.models.bert.modeling_bert",
)


def import_all_modules():
    """Import Plaudit and its libraries, and return the environment variables that this set."""
    import gc
    import pkgutil

    import plaudit
    from plaudit.config.telemetry import disable_telemetry

    gc.disable()
    initial_names = set(os.environ)
    disable_telemetry()
    modules = [module.name for module in pkgutil.walk_packages(plaudit.__path__, "plaudit.")]
    for name in [*modules, *_LAZY_IMPORTS]:
        if name != "plaudit.__main__":
            __import__(name)
    gc.freeze()
    gc.enable()
    return {name: value for name, value in os.environ.items() if name not in initial_names}


def serve_commands(socket_path):
    import socketserver
    import traceback

    import_defaults = import_all_modules()
    from plaudit.cli import main

    def run_command(connection, *_):
        _, descriptors, _, _ = socket.recv_fds(connection, 1, 3)
        arguments, directory, environment = json.load(connection.makefile())
        for stream_number, descriptor in enumerate(descriptors):
            os.dup2(descriptor, stream_number)
        os.chdir(directory)
        os.environ.clear()
        os.environ.update(import_defaults | environment)
        status = 3  # as `plaudit` exits after a traceback
        try:
            main(arguments)
        except SystemExit as system_exit:
            status = system_exit.code or 0
        except Exception:
            traceback.print_exc()
        sys.stdout.flush()
        connection.sendall(b"%d" % status)

    socketserver.ForkingUnixStreamServer(socket_path, run_command).serve_forever()


def send_command(socket_path, *arguments):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(socket_path)
        socket.send_fds(connection, [b"."], [0, 1, 2])
        connection.sendall(json.dumps([arguments, os.getcwd(), dict(os.environ)]).encode())
        connection.shutdown(socket.SHUT_WR)
        sys.exit(int(connection.recv(8)))


if __name__ == "__main__":
    (send_command if sys.argv[2:] else serve_commands)(*sys.argv[1:])
