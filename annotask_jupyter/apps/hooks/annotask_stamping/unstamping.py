"""Takes stamps out of text again."""

import re

MARK = " data-annotask-file="

_NAME = " data-annotask-(?:file|line|component|mfe|sum|source-tag)="
_QUOTE = r"""(?:\\?["']|&#3[49];|&#x27;|&quot;)"""
_QUOTED = rf"(?:{_NAME}(?P<quote>{_QUOTE}).*?(?P=quote))+"
# The space after a stamp without quotes is ours too. Escaping may have reached its character references.
_BARE = rf"(?:{_NAME}(?:[\w./:-]|(?:&|\\u0026)(?:amp;)*#\d+;)+)+ ?"


def unstamp(text: str, after: str = "") -> str:
    """With `after`, only the stamps that follow that pattern."""
    return re.sub(f"({after})(?:{_QUOTED}|{_BARE})", r"\1", text) if MARK in text else text
