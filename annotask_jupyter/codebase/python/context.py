"""Where the values on a line of Python, or of a template, come from."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.handlers import Handlers
from annotask_jupyter.codebase.python.names import Names, Symbol
from annotask_jupyter.codebase.python.sources import Entry, Sources
from annotask_jupyter.codebase.python.templates import Render, Templates
from annotask_jupyter.codebase.python.tracing import Tracer

if TYPE_CHECKING:
    from annotask_jupyter.codebase.python.flow import Read

MAX_SOURCES, MAX_VIEWS, MAX_NAMES = 12, 4, 20
_NEARBY_LINES = 3
_SHARED_KEYS = (
    "kind",
    "name",
    "endpoint",
    "method",
    "dynamic_endpoint",
    "via",
    "python_kind",
    "query",
    "cached",
)

_Found = tuple[Entry, dict[str, Any]]
"""A source, and what else is known of it here."""


def callbacks_of(code: Code, file: str, cell: int, line: int) -> Iterator[Symbol]:
    """The Dash callbacks that fill the components that start on a line, or the innermost one around it."""
    facts = code.table(Names).facts
    around = [one for one in facts[file]["widgets"] if one[2] == cell and one[3] <= line <= one[4]]
    keys = {one[6] for one in [one for one in around if one[3] == line] or around[-1:]} - {""}
    for path in sorted(facts, key=lambda path: path != file) if keys else ():
        own = [one for one in facts[path]["sources"] if keys & output_ids(one)]
        yield from (Symbol(path, one["scope"]) for one in own)
        if own and path == file:
            return


def output_ids(source: dict[str, Any]) -> set[str]:
    return {output.rpartition(".")[0] for output in source.get("outputs", ())}


def _given_to_template(tracer: Tracer, render: Render, names: set[str]) -> list["Read"]:
    flow, scope = tracer.flow(render.view.file), render.view.name
    inside = [read for read in flow.reads if f"{read.step.scope}.".startswith(f"{scope}.")]
    if labelled := [read for read in inside if names.intersection(read.labels)]:
        return labelled
    if any(name.startswith(f"{scope}.") for name in flow.by_scope) or scope in flow.by_scope:
        # A class-based view hands its queryset over under a name of Django's making.
        queries = (f"{scope}.get_queryset", f"{scope}.get_object")
        own = [read for read in inside if read.step.scope in queries]
        return own or [
            read for read in flow.at(render.cell, render.line) if not read.labels and not read.givers
        ]
    return []


def _of_template(code: Code, file: str, line: int) -> tuple[list[_Found], list[str]]:
    templates, tracer, handlers = code.table(Templates), code.table(Tracer), code.table(Handlers)
    reads = templates.facts[file]["reads"] if file in templates.facts else []
    # An element's text is often on the lines after its tag.
    first = next((at for at, _, _ in reads if line <= at <= line + _NEARBY_LINES), None)
    reads = [read for read in reads if read[0] == first or not line]
    found: list[_Found] = []
    views = list(templates.views(file, line, {root for _, _, roots in reads for root in roots}))
    for render, names in views[:MAX_VIEWS]:
        if view := code.table(Sources).of_function.get(render.view):
            routes = handlers.by_handler.get(render.view)
            found.append((view, {"handler": handlers.described(routes[0])} if routes else {}))
        behind = tracer.back(render.view.file, _given_to_template(tracer, render, names) if names else ())
        found += ((entry, {"through": render.view.name}) for entry, _ in behind)
    return found, [name for _, name, _ in reads]


def _of_python(code: Code, file: str, cell: int, line: int) -> tuple[list[_Found], list[str]]:
    tracer, sources = code.table(Tracer), code.table(Sources)
    flow = tracer.flow(file)
    reads = flow.at(cell, line) if line else [one for one in flow.reads if cell in (-1, one.step.cell)]
    found: list[_Found] = []
    for function in callbacks_of(code, file, cell, line):
        if callback := sources.of_function.get(function):
            found.append((callback, {}))
            behind = tracer.back(function.file, tracer.flow(function.file).results(function.name))
            found += ((entry, {"through": function.name}) for entry, _ in behind)
    for entry, read in tracer.back(file, reads):
        found.append((entry, {"line": read.line, "cell": read.step.cell if read.step.cell >= 0 else None}))
    around = (sources.of_function.get(Symbol(file, read.step.scope), {}) for read in reads)
    found += ((entry, {}) for entry in around if entry.get("python_kind") in ("callback", "cached"))
    return found, [read.name for read in reads if read.givers and line]


def context(code: Code, file: str, line: int, cell: int | None = None) -> dict[str, Any]:
    """A `DataContext`. Line 0 stands for the whole cell, or the whole file."""
    if file in code.table(Names).facts:
        found, names = _of_python(code, file, -1 if cell is None else cell, line)
    else:
        found, names = _of_template(code, file, line)
    sources: dict[int, dict[str, Any]] = {}
    for entry, known in found:
        place = {"defined_in": entry["file"], "defined_at": entry["line"], "defined_cell": entry.get("cell")}
        source = {key: entry.get(key) for key in _SHARED_KEYS} | place | known
        sources.setdefault(id(entry), {key: value for key, value in source.items() if value is not None})
    rendered = ",".join(list(dict.fromkeys(names))[:MAX_NAMES])
    return {"sources": list(sources.values())[:MAX_SOURCES]} | (
        {"rendered_identifiers": rendered} if rendered else {}
    )
