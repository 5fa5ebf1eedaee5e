"""On PYTHONPATH, this blocks network access in every Python process, and logs each attempt."""

import os
import socket
import sys

_LOOKUPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
_SENDS = {"socket.connect", "socket.sendto", "socket.sendmsg"}


def _find_network_target(event, arguments):
    if event in _LOOKUPS:
        return arguments[0]
    if event in _SENDS and arguments[0].family != socket.AF_UNIX:
        return arguments[1]
    # These two connect from native code, which no hook sees, so their import is blocked.
    if event == "import":
        has_telemetry = os.environ.get("ORT_DISABLE_TELEMETRY") != "1"
        if arguments[0] == "rattler" or (arguments[0] == "onnxruntime" and has_telemetry):
            return arguments[0]
    return None


def _block_network_access(event, arguments):
    if target := _find_network_target(event, arguments):
        with open(os.environ["NETWORK_LOG"], "a") as log:
            print(event, target, file=log)
        raise PermissionError(f"{event} {target} is blocked")


sys.addaudithook(_block_network_access)
