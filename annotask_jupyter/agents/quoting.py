"""Puts text from pages, files and programs into a prompt so that it cannot pass for our own words."""

import re


def quoted(label: str, text: str, limit: int = 20_000) -> str:
    """A fenced block that nothing in `text` can close."""
    if len(text) > limit:
        text = f"{text[:limit]}\n[{len(text) - limit:,} more characters are left out]"
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{label}:\n{fence}\n{text}\n{fence}"


def evidence(label: str, text: str, limit: int = 20_000) -> str:
    return quoted(f"{label} (evidence)", text, limit)
