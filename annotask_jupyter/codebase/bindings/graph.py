"""Follows a JavaScript source's value across files, through imports, props, contexts and stores."""

import re
import time
from collections.abc import Iterator

from tree_sitter import Node

from annotask_jupyter.codebase.bindings import entrances, links, syntax
from annotask_jupyter.codebase.bindings.directives import camel
from annotask_jupyter.codebase.bindings.document import Document, Variable
from annotask_jupyter.codebase.bindings.flow import Flow
from annotask_jupyter.codebase.bindings.syntax import CALL, Path
from annotask_jupyter.codebase.bindings.traces import Exported, Handed, Provided, Shown, Trace
from annotask_jupyter.codebase.bindings.translation import SPREAD, TAG, TEXT, Sink
from annotask_jupyter.codebase.data import catalog
from annotask_jupyter.codebase.facts.data.file import bare
from annotask_jupyter.codebase.facts.source import field, text
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.modules import Modules, Origin
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.redaction import redact_source

MOST_FILES, MOST_CPU_SECONDS = 300, 5
_MOST_NOTES, _LONGEST_EXPRESSION = 50, 120
_KIT_PAGE = re.compile(r"\+(?:page|layout)\.svelte$")
_CONTEXT = re.compile(r"(\w+)\.Provider|(\w+Context)")
_NOT_SHOWN = re.compile(r"(?:on|set)[A-Z].*|on(?:[a-z]{3,})(?<!line)(?<!only)|key|ref|this")
# What a shared child does with these says nothing of the data, and would mark the child everywhere.
_ONLY_LOOKS = re.compile(r"class(?:Name)?|style|(?:class|style):.*|disabled|variant|size|children")


def _requests(code: Code) -> frozenset[str]:
    made = (
        one["name"] for one in catalog.entries(code) if one["kind"] == "fetch" and "display_name" not in one
    )
    return frozenset(("fetch", "$fetch", "useFetch", *made))


class Graph:
    def __init__(self, code: Code) -> None:
        self._code, self._modules = code, code.table(Modules)
        self._flows: dict[str, Flow] = {}
        self._apps: set[str | None] = set()
        self._active: dict[str, Flow] = {}
        self._sites: dict[tuple[str, int, str], set[str]] = {}
        self._edges: dict[tuple[str, int, str, str], Json] = {}
        self._notes: dict[tuple[str, str], str] = {}

    def start(self, entry: Json) -> None:
        file, uses = entry["file"], catalog.uses(self._code, entry)
        self._apps.add(links.app_of(self._code, file))
        if entry["kind"] == "loader":
            self._start_at_loader(entry["name"], file, [use.file for use in uses])
            return
        lines = [use.line for use in uses]
        if "display_name" not in entry:
            head, *members = entry["name"].split(".")
            self.start_at_name(head, tuple(members), file, [use.file for use in uses])
            # A function may store its response and return nothing.
            requests = self._code.of("data")[file].get("requests", ()) if entry["kind"] == "fetch" else ()
            lines = [one["line"] for one in requests if entry["line"] <= one["line"] <= entry["end_line"]]
        for flow in self._open(file):
            for line in lines:
                entrances.request(flow, line, entry.get("via", ""))

    def _start_at_loader(self, name: str, file: str, pages: list[str]) -> None:
        """SvelteKit merges what each layout loads into the `data` of all the pages under it."""
        folder, is_layout, _ = file.rpartition("+layout")
        routes = (path for path in self._code.facts if path.startswith(folder) and _KIT_PAGE.search(path))
        under = list(routes) if is_layout else []
        for home in self._open(file):
            for path in entrances.loaded_keys(home.document, name) if name == "load" else [()]:
                for page in self._open(*pages, *(under if path else ())):
                    entrances.loaded(page, name, path)

    def start_at_name(self, name: str, path: Path, home: str | None, users: list[str]) -> None:
        """`home` is the file that defines it, or None for a library's."""
        for flow in self._open(*filter(None, (home, *users))):
            file = flow.document.path
            imported = self._code.of("imports").get(file, {}).get("names", {})
            if file == home or not (name in imported or flow.document.declaration(Variable(None, name))):
                flow.store(Variable(None, name), Trace(path))
            for local in imported:
                origin = self._modules.origin(file, local)
                if origin and origin.file == home and name in (origin.name, local):
                    flow.store(Variable(None, local), Trace(path))
                elif (
                    origin and origin.name == "*" and self._modules.follow(origin.file, name, "").file == home
                ):
                    flow.store(Variable(None, local), Trace((name, *path)))

    def finish(self) -> Json:
        deadline = time.thread_time() + MOST_CPU_SECONDS
        while self._active:
            flow = self._active.pop(next(iter(self._active)))
            for event in flow.steps():
                if isinstance(event, Shown):
                    self._show(flow, *event)
                elif isinstance(event, Exported):
                    self._export(flow.document.path, *event)
                elif isinstance(event, Provided):
                    self._provide(flow.document, *event)
                elif isinstance(event, Handed):
                    self._hand(flow.document, *event)
                if time.thread_time() > deadline:
                    self._note(flow.document, f"Stopped after {MOST_CPU_SECONDS} seconds of work.")
                    self._active.clear()
                    break
        sites = [
            {"file": file, "line": line, "tag": tag, "tainted_symbols": sorted(names)}
            for (file, line, tag), names in sorted(self._sites.items())
        ]
        notes = [{"file": file, "analyzer": by, "note": note} for (file, note), by in self._notes.items()]
        edges = [self._edges[key] for key in sorted(self._edges)]
        found = {"sites": sites, "prop_edges": edges, "partial": bool(notes)}
        return found | {"diagnostics": notes[-_MOST_NOTES:]} if notes else found

    def _open(self, *files: str) -> Iterator[Flow]:
        for file in dict.fromkeys(files):
            if file not in self._flows and file in self._code.facts:
                if len(self._flows) == MOST_FILES:
                    self._notes[file, f"Not read: the value reaches over {MOST_FILES} files."] = "none"
                    continue
                document = Document(file, self._code.read(file))
                self._flows[file] = Flow(document, self._code.table(_requests))
                if document.problem:
                    self._note(document, f"It has {document.problem}.")
            if flow := self._flows.get(file):
                self._active[file] = flow
                yield flow

    def _note(self, document: Document, note: str) -> None:
        self._notes[document.path, note] = document.analyzer

    def _is_other_app(self, exporter: str, user: str) -> bool:
        """Apps that share a package each have their own copy of its state."""
        if not self._apps or None in self._apps or links.app_of(self._code, exporter):
            return False
        return links.app_of(self._code, user) not in (None, *self._apps)

    def _export(self, file: str, name: str, path: Path) -> None:
        for user, local in links.importers(self._code, name, file):
            origin = None if self._is_other_app(file, user) else self._modules.origin(user, local)
            if origin and origin.file == file and origin.name in (name, "*"):
                for flow in self._open(user):
                    flow.store(Variable(None, local), Trace((name, *path) if origin.name == "*" else path))

    def _provide(self, document: Document, key: Node, path: Path) -> None:
        name = syntax.key_of(key)
        users = {
            file for injector in entrances.INJECTORS for file, _ in links.importers(self._code, injector)
        }
        likely = (file for file in sorted(users) if name.encode() in self._code.read(file))
        if not sum(entrances.injected(flow, name, Trace(path)) for flow in self._open(*likely)):
            self._note(document, f"It is provided as {name[:80]}, whose readers were not found.")

    def _hand(self, document: Document, callee: Node, place: int, path: Path) -> None:
        """It follows `store.setUser(…)` where `store` is `useUserStore()`."""
        store = bare(field(callee, "object"))
        if store and store.type == "identifier":
            store = bare(field(document.declaration(document.variable(store)), "value"))
        origin = self._modules.origin(document.path, text(field(store, "function")))
        name = text(field(callee, "property"))
        for flow in self._open(origin.file) if origin and origin.file else ():
            if origin and entrances.action(flow, origin.name, name, place, Trace(path)):
                return
        self._note(document, f"It is handed to {text(callee)[:80]}.")

    def _fill_context(self, document: Document, name: str, trace: Trace) -> None:
        """React's: its readers are the reads of its variable."""
        origin = self._modules.origin(document.path, name) or Origin(document.path, name, "")
        for flow in self._open(*filter(None, [origin.file])):
            flow.store(Variable(None, origin.name), Trace(trace.path))

    def _show(self, flow: Flow, sink: Sink, trace: Trace) -> None:
        document, path, prop = flow.document, trace.path, sink.prop
        # A prop that a wrapper passes on in a spread is already marked where the wrapper is used.
        if is_passed_on := prop == SPREAD and bool(path):
            prop, path = trace.path[0], trace.path[1:]
        if _NOT_SHOWN.fullmatch(prop) or (prop == TAG and path):
            return
        if document.analyzer == "jsx" and (context := _CONTEXT.fullmatch(sink.tag)):
            if prop == "value":
                self._fill_context(document, context[1] or context[2], trace)
            return
        if sink.tag and not is_passed_on and CALL not in path:
            self._sites.setdefault((document.path, sink.line, sink.tag), set()).add(trace.through)
        if (
            prop in (TEXT, TAG)
            or _ONLY_LOOKS.fullmatch(prop)
            or not (child := links.child(self._code, document, sink.tag))
        ):
            return
        prop = camel(prop) if document.suffix == ".vue" else prop
        self._edges[document.path, sink.line, sink.tag, prop] = {
            "from_file": document.path,
            "from_line": sink.line,
            "to_hint": sink.tag,
            "prop_name": prop or "...",
            "source_expr": redact_source(" ".join(sink.expression.split()))[:_LONGEST_EXPRESSION],
        } | ({"to_file": child.file} if child.file else {})
        for inner in self._open(*filter(None, [child.file])):
            if not entrances.props(inner, child.name, Trace().at((prop, *path) if prop else ())):
                self._note(document, f"Line {sink.line} hands it to {sink.tag}, whose props were not found.")
