"""Lines of source, to show in an answer."""

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.core.redaction import redact_text

_LONGEST_LINE = 400


def lines_in(code: Code, file: str, cell: int | None = None) -> list[str]:
    data = code.read(file)
    if cell is None:
        return data.decode("utf-8-sig", errors="replace").removesuffix("\n").split("\n")
    from annotask_jupyter.codebase.facts.source import Source

    return Source(file, data).cells.get(cell, "").split("\n")


def around(lines: list[str], line: int, radius: int) -> tuple[str, int, int]:
    """The text without its secrets, and its first and last line."""
    start, end = max(1, line - radius), min(len(lines), line + radius)
    shown = "\n".join(one[:_LONGEST_LINE].removesuffix("\r") for one in lines[start - 1 : end])
    return redact_text(shown), start, end
