"""The origin of a web page: its scheme, host and port."""

import re

_ORIGIN = re.compile(r"https?://(?:[a-z\d_.-]+|\[[a-f\d:]+\])(?::\d{1,5})?")


def as_origin(text: str) -> str:
    """As a browser writes it."""
    origin = text.lower()
    if not _ORIGIN.fullmatch(origin):
        raise ValueError("must be http:// or https:// and a host, with no path")
    return origin.removesuffix(":443" if origin.startswith("https") else ":80")
