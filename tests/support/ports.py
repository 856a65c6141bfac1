"""Ports for programs that are told one before they start."""

import itertools
import os
import socket
from contextlib import suppress

# Below the range from which the system hands out ports, and apart for each worker, so that nothing
# takes one between its choice and its use.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
_BLOCK = range(12000 + 2000 * (_WORKER % 10), 14000 + 2000 * (_WORKER % 10))
_CANDIDATES = itertools.islice(itertools.cycle(_BLOCK), os.getpid() * 97 % len(_BLOCK), None)


def free_port() -> int:
    for port in _CANDIDATES:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError
