"""Lines of a module, a cell or a template, as an answer may show them."""

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.core.redaction import redact_lines

_LONGEST_LINE = 400


def lines(code: Code, file: str, cell: int | None, first: int, last: int) -> list[str]:
    """Without their secrets."""
    text = code.read(file).decode("utf-8-sig", "replace")
    if file.lower().endswith(".ipynb"):
        from annotask_jupyter.codebase.facts.source import Unusable, code_cells

        try:
            text = code_cells(text).get(cell or 0, "")
        except Unusable:
            return []
    return [line[:_LONGEST_LINE] for line in redact_lines(text, first, last)]


def around(code: Code, file: str, cell: int | None, line: int, radius: int) -> tuple[str, int, int]:
    """The text, and its first and last line."""
    first = max(1, line - radius)
    shown = lines(code, file, cell, first, line + radius)
    return "\n".join(shown), first, first + len(shown) - 1
