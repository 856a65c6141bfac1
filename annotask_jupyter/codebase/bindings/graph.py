"""Follows a JavaScript source's value across files, through imports and props."""

import posixpath
import re
from collections.abc import Iterator

from annotask_jupyter.codebase.bindings import entrances
from annotask_jupyter.codebase.bindings.directives import camel
from annotask_jupyter.codebase.bindings.document import Document, Variable
from annotask_jupyter.codebase.bindings.flow import Exported, Flow, Lost, Shown, Trace
from annotask_jupyter.codebase.bindings.syntax import CALL, Path
from annotask_jupyter.codebase.bindings.translation import SPREAD, TAG, TEXT, Sink
from annotask_jupyter.codebase.data import catalog
from annotask_jupyter.codebase.facts.data.file import line_of
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.modules import Modules, Origin
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.redaction import redact_text

MOST_FILES, MOST_STEPS = 300, 100_000
_MOST_NOTES, _LONGEST_EXPRESSION = 50, 120
_NOT_SHOWN = re.compile(r"(?:on|set)[A-Z].*|on(?:[a-z]{3,})(?<!line)(?<!only)|key|ref|this")
# What a shared child does with these says nothing of the data, and would mark the child everywhere.
_ONLY_LOOKS = re.compile(r"class(?:Name)?|style|(?:class|style):.*|disabled|variant|size|children")


def _importers(code: Code) -> dict[str, list[tuple[str, str]]]:
    """Files and local names, by the imported name, or for a whole module by the end of its path."""
    found: dict[str, list[tuple[str, str]]] = {}
    for file, imports in code.of("imports").items():
        for local, (module, name) in imports["names"].items():
            found.setdefault(_stem(module) if name in ("default", "*") else name, []).append((file, local))
    return found


def _stem(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return posixpath.basename(folder) if stem == "index" else stem


def _unimported_components(code: Code) -> dict[str, list[str]]:
    """By the names that Nuxt and unplugin-vue-components give them, in lower case."""
    found: dict[str, list[str]] = {}
    for path in sorted(path for path in code.paths if path.endswith(".vue") and "components/" in path):
        inner = path.rpartition("components/")[2].removesuffix(".vue").removesuffix("/index")
        for name in {re.sub(r"\W|_", "", one).lower() for one in (inner, _stem(path))}:
            found.setdefault(name, []).append(path)
    return found


def _requests(code: Code) -> frozenset[str]:
    made = (
        one["name"] for one in catalog.entries(code) if one["kind"] == "fetch" and "display_name" not in one
    )
    return frozenset(("fetch", "$fetch", "useFetch", *made))


class Graph:
    def __init__(self, code: Code) -> None:
        self._code, self._modules = code, code.table(Modules)
        self._flows: dict[str, Flow] = {}
        self._active: dict[str, Flow] = {}
        self._sites: dict[tuple[str, int, str], set[str]] = {}
        self._edges: dict[tuple[str, int, str, str], Json] = {}
        self._notes: dict[tuple[str, str], str] = {}

    def start(self, entry: Json) -> None:
        file, uses = entry["file"], catalog.uses(self._code, entry)
        if entry["kind"] == "loader":
            for page in self._open(*(use.file for use in uses)):
                entrances.loaded(page, entry["name"])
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
        steps = 0
        while self._active and steps < MOST_STEPS:
            flow = self._active.pop(next(iter(self._active)))
            for event in flow.steps():
                if isinstance(event, Shown):
                    self._show(flow, *event)
                elif isinstance(event, Exported):
                    self._export(flow.document.path, *event)
                elif isinstance(event, Lost):
                    self._note(
                        flow.document, f"Line {line_of(event.node)} hands it to {event.receiver[:80]}."
                    )
                if (steps := steps + 1) >= MOST_STEPS:
                    self._note(flow.document, f"Stopped after {MOST_STEPS:,} steps.")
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

    def _export(self, file: str, name: str, path: Path) -> None:
        importers = self._code.table(_importers)
        for user, local in (*importers.get(name, ()), *importers.get(_stem(file), ())):
            origin = self._modules.origin(user, local)
            if origin and origin.file == file and origin.name in (name, "*"):
                for flow in self._open(user):
                    flow.store(Variable(None, local), Trace((name, *path) if origin.name == "*" else path))

    def _child(self, document: Document, tag: str) -> Origin | None:
        """None for an element of the page."""
        name = camel(f"-{tag}") if document.suffix == ".vue" and "-" in tag else tag
        if tag == "svelte:self":
            return Origin(document.path, "default", "")
        if not name[:1].isupper() and "." not in name:
            return None
        local, _, member = name.partition(".")
        if origin := self._modules.origin(document.path, local):
            return self._modules.follow(origin.file, member, origin.module) if member else origin
        if document.analyzer == "jsx" and not member and document.declaration(Variable(None, name)):
            return Origin(document.path, name, "")
        options = self._code.table(_unimported_components).get(name.lower(), ())
        is_found = document.suffix == ".vue" and len(options) == 1
        return Origin(options[0] if is_found else None, "default", "")

    def _show(self, flow: Flow, sink: Sink, trace: Trace) -> None:
        document, path, prop = flow.document, trace.path, sink.prop
        # A prop that a wrapper passes on in a spread is already marked where the wrapper is used.
        if is_passed_on := prop == SPREAD and bool(path):
            prop, path = trace.path[0], trace.path[1:]
        if _NOT_SHOWN.fullmatch(prop) or (prop == TAG and path):
            return
        if sink.tag.endswith("Provider") or (sink.tag.endswith("Context") and prop == "value"):
            self._note(document, f"Line {sink.line} puts it into the context of {sink.tag}.")
        elif sink.tag and not is_passed_on and CALL not in path:
            self._sites.setdefault((document.path, sink.line, sink.tag), set()).add(trace.through)
        if (
            prop in (TEXT, TAG)
            or _ONLY_LOOKS.fullmatch(prop)
            or not (child := self._child(document, sink.tag))
        ):
            return
        prop = camel(prop) if document.suffix == ".vue" else prop
        self._edges[document.path, sink.line, sink.tag, prop] = {
            "from_file": document.path,
            "from_line": sink.line,
            "to_hint": sink.tag,
            "prop_name": prop or "...",
            "source_expr": redact_text(" ".join(sink.expression.split()))[:_LONGEST_EXPRESSION],
        } | ({"to_file": child.file} if child.file else {})
        for inner in self._open(*filter(None, [child.file])):
            if not entrances.props(inner, child.name, Trace().at((prop, *path) if prop else ())):
                self._note(document, f"Line {sink.line} hands it to {sink.tag}, whose props were not found.")
