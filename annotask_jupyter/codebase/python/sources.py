"""The catalog of Python's data sources, in the shape that JavaScript's have."""

import re
from collections import Counter
from typing import Any

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.handlers import Handlers
from annotask_jupyter.codebase.python.names import Names, Symbol
from annotask_jupyter.codebase.python.templates import Templates
from annotask_jupyter.codebase.workspace import Workspace
from annotask_jupyter.core.redaction import redact_source, redact_url

Entry = dict[str, Any]
"""A `DataEntry`, with the cell's index in place of its id."""

_NEAREST_KINDS = {"http": "fetch", "callback": "signal"}
_UNKNOWN_BASE = re.compile(r"\{\w*\}(?=/)")
_MAX_TEXT = 400


def _target(names: Names, file: str, found: dict[str, Any]) -> Entry:
    kind, target = found["kind"], redact_source(names.spelled(file, found.get("target", "")))
    if kind == "callback":
        return {"display_name": f"{', '.join(found['inputs'])} → {', '.join(found['outputs'])}"}
    if kind == "orm":
        return {"display_name": f"{target} query".strip()}
    if kind == "cached" or re.fullmatch(r"\{\w*\}", target):
        return {} if kind == "cached" else {"dynamic_endpoint": True}
    if kind == "sql":
        query = " ".join(target.split())[:_MAX_TEXT]
        return {"query": query, "display_name": query[:80]}
    if "://" in target or kind == "http":
        target = redact_url(target).partition("?")[0]
    if "\n" in target:
        return {}
    endpoint = (
        _UNKNOWN_BASE.sub("", target, 1) if _UNKNOWN_BASE.match(target) and kind == "http" else target
    )[:_MAX_TEXT]
    return {
        "endpoint": endpoint,
        "display_name": f"{found.get('method', found['call'])} {endpoint}",
        "dynamic_endpoint": "{" in target,
    }


class Sources:
    """Get it with `code.table(Sources)`."""

    def __init__(self, code: Code) -> None:
        self._names = names = code.table(Names)
        self._workspace, self._routes = code.layout.table(Workspace), code.table(Handlers).by_handler
        self.entries: list[Entry] = []
        self.in_file: dict[str, list[Entry]] = {}
        self.calls_at: dict[tuple[str, int, int], list[Entry]] = {}
        """By file, cell and line."""
        self.of_function: dict[Symbol, Entry] = {}
        """Those that are a whole function: views, callbacks, and loaders with one request."""
        self.patterns: dict[str, set[str]] = {}
        for renders in code.table(Templates).renders.values():
            for view, cell, line, template in renders:
                if view.name and view not in self.of_function:
                    found = {"kind": "view", "cell": cell, "line": line, "scope": view.name}
                    self._add(view.file, found, {"display_name": f"renders {template}"}, is_function=True)
        for file, facts in names.facts.items():
            if facts["sources"]:
                self._add_file(file, facts["sources"])
        self.callers: dict[Symbol, dict[str, int]] = {}
        """For each function that gets data, how often each file calls it."""
        self._count_calls()
        owners = Counter(
            name.rpartition(".")[2] for facts in names.facts.values() for name in facts["defined"]
        )
        methods = ((one.name.rpartition(".")[2], one) for one in self.of_function if "." in one.name)
        self._methods = {last: one for last, one in methods if owners[last] == 1 and "_" in last}

    def method_named(self, name: str) -> Symbol | None:
        """For `user.posts_count`, whose class nothing says: the project's one method of that telling name."""
        return self._methods.get(name.partition(".")[2].rpartition(".")[2])

    def _add_file(self, file: str, sources: list[dict[str, Any]]) -> None:
        counts = Counter(found["scope"] for found in sources)
        for found in sources:
            scope, defined = found["scope"], self._names.facts[file]["defined"]
            is_alone = scope and counts[scope] == 1 and defined[scope][3] is None and not scope.endswith("__")
            is_function = "variable" not in found or (
                is_alone and Symbol(file, scope) not in self.of_function
            )
            known = {"via": f"{found['library']}.{found['call'].rpartition('.')[2]}"}
            self._add(file, found, known | _target(self._names, file, found), is_function=is_function)
            self.patterns.setdefault(found["library"], set()).add(found["call"].rpartition(".")[2])

    def _add(self, file: str, found: dict[str, Any], known: Entry, *, is_function: bool) -> None:
        scope, variable = found["scope"], found.get("variable")
        entry = known | {
            "kind": _NEAREST_KINDS.get(found["kind"], "loader"),
            "python_kind": found["kind"],
            "name": scope if is_function else variable or known["via"],
            "file": file,
            "line": found["line"],
            "end_line": found.get("end"),
            "owner": not is_function and scope,
            "method": found.get("method"),
            "cached": found.get("cached") or found["kind"] == "cached",
            "hint_symbols": variable and [variable],
            "mfe": self._workspace.mfe_of(file),
            "language": "python",
            "discovered_by": "static",
        }
        entry = {key: value for key, value in entry.items() if value}
        entry["used_count"] = found.get("uses", int(not is_function))
        if found["cell"] >= 0:
            entry["cell"] = found["cell"]
        if is_function:
            self.of_function[Symbol(file, scope)] = entry
            entry["used_count"] = len(self._routes.get(Symbol(file, scope), ())) or len(
                found.get("outputs", ())
            )
            entry["used_count"] = entry["used_count"] or int(found["kind"] == "view")
        if "variable" in found:
            self.calls_at.setdefault((file, found["cell"], found["line"]), []).append(entry)
        self.entries.append(entry)
        self.in_file.setdefault(file, []).append(entry)

    def _count_calls(self) -> None:
        names = self._names
        inner = {(function.file, function.name.rpartition(".")[2]): function for function in self.of_function}
        wanted = {last for _, last in inner}
        for file, facts in names.facts.items() if wanted else ():
            for name, count in facts["called"].items():
                if facts["imports"].get(name, name).rpartition(".")[2] in wanted:
                    function = names.find(file, name) or inner.get((file, name.removeprefix("self.")))
                    if function and function in self.of_function:
                        self.of_function[function]["used_count"] += count
                        self.callers.setdefault(function, {})[file] = count
