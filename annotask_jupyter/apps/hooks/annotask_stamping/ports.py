"""Lets a worktree's copy of an app start beside the user's own, whose port may be written in its code."""

from __future__ import annotations

import errno
import socket
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def yield_taken_ports() -> None:
    bind = socket.socket.bind

    def bind_elsewhere(self: socket.socket, address: Any) -> None:
        try:
            bind(self, address)
        except OSError as error:
            if error.errno != errno.EADDRINUSE or self.family not in (socket.AF_INET, socket.AF_INET6):
                raise
            bind(self, (address[0], 0, *address[2:]))
            port = self.getsockname()[1]
            print(f"annotask: port {address[1]} is taken, so this copy has port {port}", file=sys.stderr)

    socket.socket.bind = bind_elsewhere  # type: ignore[method-assign,assignment]
