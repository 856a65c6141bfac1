"""The lines of Python and of templates that a source's value reaches."""

from collections.abc import Iterator
from typing import Any

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.callbacks import Callbacks
from annotask_jupyter.codebase.python.names import Names, Symbol
from annotask_jupyter.codebase.python.sources import Entry
from annotask_jupyter.codebase.python.templates import Render, Templates
from annotask_jupyter.codebase.python.tracing import Tracer

_Reached = tuple[str, int, int, str | None, str]
"""A file, cell, line, tag and name."""


def _reached(code: Code, entry: Entry) -> Iterator[_Reached]:
    names, templates = code.table(Names), code.table(Templates)
    views: dict[Symbol, list[Render]] = {}
    for render in (one for renders in templates.renders.values() for one in renders):
        views.setdefault(render.view, []).append(render)
    given: dict[Symbol, set[str] | None] = {}
    itself, filling = Symbol(entry["file"], entry["name"]), []
    if entry["python_kind"] == "view":
        given[itself] = None
    elif entry["python_kind"] == "callback":
        filling.append(itself)
    else:
        drawn: dict[
            str, dict[tuple[int, int], tuple[int, str | None]]
        ] = {}  # the innermost widget of each line
        for file, read in code.table(Tracer).onward(entry):
            step, function = read.step, Symbol(file, read.step.scope)
            if file not in drawn:
                spans = ((one, range(one[3], one[4] + 1)) for one in names.facts[file]["widgets"])
                drawn[file] = {(one[2], line): (one[3], one[1]) for one, lines in spans for line in lines}
            line, tag = drawn[file].get((step.cell, read.line), (read.line, None))
            yield file, step.cell, line, tag, read.name
            filling += [function] * step.is_result
            for view in (function, Symbol(file, step.scope.rpartition(".")[0])):
                given[view] = {*(given.get(view) or ()), *read.labels}
    for function in dict.fromkeys(filling):
        for file, (_, tag, cell, line, _, _, key) in code.table(Callbacks).filled_by(function):
            yield file, cell, line, tag, key.strip("{}")
    for view, labels in given.items():
        for render in views.get(view, ()):
            lines = templates.lines_reading(render.template, labels)
            yield from ((file, -1, line, None, name) for file, line, name in lines)


def sites(code: Code, entry: Entry) -> list[dict[str, Any]]:
    """Each is a `Site`, with the cell's index in place of its id."""
    found: dict[tuple[str, int, int], dict[str, Any]] = {}
    for file, cell, line, tag, name in _reached(code, entry):
        site = found.setdefault((file, cell, line), {"file": file, "line": line, "tainted_symbols": []})
        site |= ({"cell": cell} if cell >= 0 else {}) | ({"tag": tag} if tag else {})
        if name not in site["tainted_symbols"]:
            site["tainted_symbols"].append(name)
    return [found[place] for place in sorted(found)]
