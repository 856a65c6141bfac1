"""Lines of source, to show in an answer."""

from annotask_jupyter.core.redaction import redact_text

_LONGEST_LINE = 400


def around(lines: list[str], line: int, radius: int) -> tuple[str, int, int]:
    """The text without its secrets, and its first and last line."""
    start, end = max(1, line - radius), min(len(lines), line + radius)
    shown = "\n".join(one[:_LONGEST_LINE] for one in lines[start - 1 : end])
    return redact_text(shown), start, end
