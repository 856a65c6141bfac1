"""Where the values on a line of Python, or of a template, come from."""

from typing import TYPE_CHECKING, Any

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.callbacks import Callbacks
from annotask_jupyter.codebase.python.handlers import Handlers
from annotask_jupyter.codebase.python.names import Names, Symbol
from annotask_jupyter.codebase.python.sources import Entry, Sources
from annotask_jupyter.codebase.python.templates import Templates
from annotask_jupyter.codebase.python.tracing import MAX_FILES, Tracer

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


def _given_to_template(tracer: Tracer, view: Symbol, names: set[str]) -> list["Read"]:
    """What a view, or a helper beside it, puts under some names."""
    flow = tracer.flow(view.file)
    inside = [read for read in flow.reads if f"{read.step.scope}.".startswith(f"{view.name}.")]
    helpers = {read.name for read in inside} | {
        read.step.scope for read in flow.reads if read.name == view.name
    }
    beside = (read for read in flow.reads if read.step.scope in helpers)
    labelled = [read for read in inside if names.intersection(read.labels)]
    # A class-based view hands its queryset over under a name of Django's making.
    queries = (f"{view.name}.get_queryset", f"{view.name}.get_object")
    return (
        labelled
        or [read for read in beside if names.intersection(read.labels)]
        or [read for read in inside if names and read.step.scope in queries]
    )


def _likely_views(
    code: Code, file: str, line: int, names: set[str], route: str
) -> dict[Symbol, list["Read"]]:
    """The one that serves the route, else those that give the names, else all if they are few."""
    tracer, views = code.table(Tracer), dict[Symbol, set[str]]()
    for render, outer in code.table(Templates).views(file, line, names):
        views.setdefault(render.view, set()).update(outer)
    serving = code.table(Handlers).match("GET", route.partition("?")[0]) if route else None
    likely = [serving.handler] if serving and serving.handler in views else list(views)[:MAX_FILES]
    given = {view: _given_to_template(tracer, view, views[view]) for view in likely}
    giving = [(view, reads) for view, reads in given.items() if reads]
    return dict(giving[:MAX_VIEWS]) or (given if len(given) <= MAX_VIEWS else {})


def _of_template(code: Code, file: str, line: int, route: str) -> tuple[list[_Found], list[str]]:
    templates, sources, handlers = code.table(Templates), code.table(Sources), code.table(Handlers)
    reads = templates.facts[file]["reads"] if file in templates.facts else []
    # An element's text is often on the lines after its tag.
    first = next((at for at, _, _ in reads if line <= at <= line + _NEARBY_LINES), None)
    reads = [read for read in reads if read[0] == first or not line]
    methods = filter(None, (sources.method_named(one) for _, name, roots in reads for one in (name, *roots)))
    found: list[_Found] = [(sources.of_function[method], {}) for method in methods]
    names = {root for _, _, roots in reads for root in roots}
    for view, given in _likely_views(code, file, line, names, route).items():
        if entry := sources.of_function.get(view):
            routes = handlers.by_handler.get(view)
            found.append((entry, {"handler": handlers.described(routes[0])} if routes else {}))
        found += ((one, {"through": view.name}) for one, _ in code.table(Tracer).back(view.file, given))
    return found, [name for _, name, _ in reads]


def _of_python(code: Code, file: str, cell: int, line: int) -> tuple[list[_Found], list[str]]:
    tracer, sources = code.table(Tracer), code.table(Sources)
    flow = tracer.flow(file)
    reads = flow.at(cell, line) if line else [one for one in flow.reads if cell in (-1, one.step.cell)]
    found: list[_Found] = []
    for function in code.table(Callbacks).behind(file, cell, line, {read.name for read in reads}):
        if callback := sources.of_function.get(function):
            found.append((callback, {}))
            behind = tracer.back(function.file, tracer.flow(function.file).results(function.name))
            found += ((entry, {"through": function.name}) for entry, _ in behind)
    for entry, read in tracer.back(file, reads):
        found.append((entry, {"line": read.line, "cell": read.step.cell if read.step.cell >= 0 else None}))
    around = (sources.of_function.get(Symbol(file, read.step.scope), {}) for read in reads)
    found += ((entry, {}) for entry in around if entry.get("python_kind") in ("callback", "cached"))
    return found, [read.name for read in reads if read.givers and line]


def context(code: Code, file: str, line: int, cell: int | None = None, route: str = "") -> dict[str, Any]:
    """A `DataContext`. Line 0 stands for the whole cell, or the whole file. `route` is the page's."""
    if file in code.table(Names).facts:
        found, names = _of_python(code, file, -1 if cell is None else cell, line)
    else:
        found, names = _of_template(code, file, line, route)
    sources: dict[int, dict[str, Any]] = {}
    for entry, known in found:
        place = {"defined_in": entry["file"], "defined_at": entry["line"], "defined_cell": entry.get("cell")}
        source = {key: entry.get(key) for key in _SHARED_KEYS} | place | known
        sources.setdefault(id(entry), {key: value for key, value in source.items() if value is not None})
    rendered = ",".join(list(dict.fromkeys(names))[:MAX_NAMES])
    return {"sources": list(sources.values())[:MAX_SOURCES]} | (
        {"rendered_identifiers": rendered} if rendered else {}
    )
