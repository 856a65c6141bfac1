"""Lines are counted by their line feeds."""

import re

_LONE_RETURN = re.compile(rb"\r(?!\n)")


def with_line_feeds(data: bytes) -> bytes:
    return _LONE_RETURN.sub(b"\n", data) if b"\r" in data else data
