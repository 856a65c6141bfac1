"""JSON with comments and trailing commas, as editors and TypeScript allow it."""

import json
import re
from typing import Any

# A string or a comment that is never closed is passed over once, and left for the parser to name.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"{_STRING}|(\A\ufeff|//[^\r\n]*|/\*[\s\S]*?\*/)|/\*[\s\S]*")
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{,]\s*,|(,)(?=\s*[\]}}])")


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Spaces in place of the pattern's first group, so that every position still holds."""
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0], text)


def without_comments(text: str) -> str:
    return _blank(_COMMENT, text)


def plain(text: str) -> str:
    return _blank(_TRAILING_COMMA, without_comments(text))


def parse_object(text: str) -> dict[str, Any]:
    value = json.loads(bare) if (bare := plain(text)).strip() else {}
    if not isinstance(value, dict):
        raise ValueError("it should hold a JSON object")
    return value
