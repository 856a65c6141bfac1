"""A source's binding graph, whatever its language."""

from collections.abc import Callable
from functools import lru_cache, partial

from annotask_jupyter.codebase.bindings.graph import Graph
from annotask_jupyter.codebase.data import catalog
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python import bindings as python
from annotask_jupyter.core.jsonio import Json

_REMEMBERED = 256


def _graph(
    code: Code, name: str, kind: str | None, file: str | None, method: str | None, line: int | None
) -> Json:
    entries = catalog.find(code, name, kind, file, method, line)
    graph, python_sites = Graph(code), []
    for entry in entries:
        if entry.get("language") == "python":
            python_sites += python.sites(code, entry)
        else:
            graph.start(entry)
    if not entries:
        # A library's own hook, such as `useQuery`.
        uses = (use for used, _, use in code.table(catalog.all_library_uses) if used == name)
        head, *members = name.split(".")
        graph.start_at_name(
            head, tuple(members), None, [use.file for use in uses if file in (None, use.file)]
        )
    found = graph.finish()
    return {"source_name": name} | found | {"sites": found["sites"] + python_sites}


def graphs(code: Code) -> Callable[..., Json]:
    """Get it with `code.table(graphs)`. It takes what `catalog.find` does. Do not change its answers."""
    return lru_cache(_REMEMBERED)(partial(_graph, code))
