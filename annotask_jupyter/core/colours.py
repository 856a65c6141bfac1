"""The codes that colour text and move the cursor in a terminal."""

import re

_CODES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")


def without_colours(text: str) -> str:
    return _CODES.sub("", text) if "\x1b" in text else text
