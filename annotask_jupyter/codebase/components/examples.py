"""Real uses of a component as snippets, the most telling first."""

import heapq
import textwrap
from collections import Counter

from annotask_jupyter.codebase import excerpts
from annotask_jupyter.codebase.components.catalog import IS_TEST, Catalog
from annotask_jupyter.codebase.components.model import Use
from annotask_jupyter.codebase.components.queries import Named, find, missing
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.core import jsonio

MAX_LINES, MAX_LINE_CHARACTERS, MAX_IMPORT_PATHS = 20, 240, 20
_ENOUGH_ATTRIBUTES = 4


def _rank(use: Use) -> tuple[object, ...]:
    """Rendered, outside tests, whole, with some props, and then short."""
    length = use.end_line - use.line
    is_aside = use.attributes < 0, bool(IS_TEST.search(use.file)), length >= MAX_LINES
    return *is_aside, -min(use.attributes, _ENOUGH_ATTRIBUTES), length, use.file, use.line


def _best(uses: list[Use], limit: int) -> list[Use]:
    """Each file's best comes before any file's second."""
    seen: Counter[str] = Counter()
    ranked: list[tuple[object, int, int, Use]] = []
    for rank, use in sorted(((_rank(use), use) for use in uses), key=lambda pair: pair[0]):
        ranked.append((rank[:2], seen[use.file], len(ranked), use))
        seen[use.file] += 1
    return [one[-1] for one in heapq.nsmallest(limit, ranked)]


def _snippet(code: Code, use: Use) -> str:
    around = 2 if use.attributes < 0 else 0
    first = max(use.line - around, 1)
    lines = excerpts.lines(code, use.file, use.cell, first, min(use.end_line + around, first + MAX_LINES))
    shown = (line.rstrip()[:MAX_LINE_CHARACTERS] for line in lines[:MAX_LINES])
    return textwrap.dedent("\n".join(shown)).strip("\n") + ("\n…" if len(lines) > MAX_LINES else "")


def examples(catalog: Catalog, named: Named, limit: int) -> bytes:
    entries = find(catalog, named)
    uses = [use for entry in entries for use in catalog.uses_of(entry, named.mfe)]
    modules = Counter(module for module, _ in sorted({(use.module, use.file) for use in uses if use.module}))
    shown = [
        catalog.place_of(use)
        | {"snippet": _snippet(catalog.code, use)}
        | ({"import_path": use.module} if use.module else {})
        for use in _best(uses, limit)
    ]
    paths = [{"path": path, "count": count} for path, count in modules.most_common(MAX_IMPORT_PATHS)]
    hint = "Nothing uses it yet." if entries else f"The project uses {missing(catalog, named)}"
    return jsonio.encode(
        {
            "name": named.name,
            "total_found": len(uses),
            "examples": shown,
            "import_paths": paths,
            "truncated": len(uses) > len(shown),
        }
        | ({} if uses else {"hint": hint})
    )
