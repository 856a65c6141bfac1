"""The JavaScript sources, who uses each, and the requests behind each."""

import re
from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from annotask_jupyter.codebase.data.addresses import located
from annotask_jupyter.codebase.data.model import Use
from annotask_jupyter.codebase.facts.data_names import is_app_code, is_likely_source
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.modules import Modules
from annotask_jupyter.codebase.workspace import Workspace
from annotask_jupyter.core.jsonio import Json

ADDRESS_FIELDS = ("endpoint", "method", "resolved_endpoint", "dynamic_endpoint")
_AUTO_IMPORTED = re.compile(r"(?:^|/)(?:composables|stores?|utils|hooks)/")
_KIT_FILE = re.compile(r"(.*\+(?:page|layout))(?:\.server)?\.[jt]s")
_MOST_REACHED = 200


@dataclass(eq=False)
class Node:
    entry: Json
    is_request: bool = False
    """It makes the request itself."""
    uses: list[Use] = field(default_factory=list)
    calls: list["Node"] = field(default_factory=list)
    """The sources that its body uses."""


def _present(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value}


def name_for_path(address: str) -> str:
    """`apiUsers` for `/api/users/{id}`."""
    path = re.sub(r"^\w+://[^/]*(?=/.)|^\w+://", "", address)
    first, *rest = re.findall(r"[^\W_]+", re.sub(r"\{[^{}]*\}", "", path)) or [""]
    return str(first + "".join(word[0].upper() + word[1:] for word in rest))


def _request_name(where: Json, request: Json) -> str:
    endpoint = str(where.get("endpoint") or "")
    return endpoint if request["kind"] == "rpc" else name_for_path(endpoint) or request["via"]


def _member(named: dict[str, Node], dotted: str) -> Node | None:
    """The source with the longest name that `dotted` starts with."""
    while dotted and dotted not in named:
        dotted = dotted.rpartition(".")[0]
    return named.get(dotted)


@lru_cache(maxsize=1000)
def _uses_in(file: str, data: bytes, names: tuple[str, ...]) -> dict[str, list[int]]:
    from annotask_jupyter.codebase.facts.data import uses
    from annotask_jupyter.codebase.facts.data.file import File
    from annotask_jupyter.codebase.facts.source import Source

    try:
        return uses.of_names(File(Source(file, data)), names)
    except RecursionError:
        return {}


class Graph:
    """Get it with `code.table(Graph)`."""

    def __init__(self, code: Code) -> None:
        self._code, self._facts = code, code.of("data")
        self._imports = code.of("imports")
        self._modules, self._workspace = code.table(Modules), code.layout.table(Workspace)
        self.by_file: dict[str, list[Node]] = {}
        self.used_in: dict[str, list[tuple[Use, Node]]] = {}
        """For each file, the places that use a source."""
        self._named: dict[str, dict[str, Node]] = {}
        self._unimported: dict[str, list[Node]] = {}
        for file, facts in self._facts.items():
            if "definitions" in facts or "requests" in facts:
                self._define(file, facts)
        for file, facts in self._facts.items():
            for alias, original in facts.get("aliases", {}).items():
                self._add_alias(file, alias, original)
        self._heads = self._exported_names()
        for file in sorted({*self._facts, *self._imports}):
            self._link(file, self._facts.get(file, {}).get("uses", {}) | self._unlikely_uses(file))
        self.nodes = [node for nodes in self.by_file.values() for node in nodes]
        for node in self.nodes:
            self._finish(node)

    def _add(self, file: str, known: Json, **more: object) -> Node:
        fields = {key: known.get(key) for key in ("kind", "name", "line", "end_line", "via")}
        node = Node(_present(fields | {"file": file, "mfe": self._workspace.mfe_of(file)} | more))
        self.by_file.setdefault(file, []).append(node)
        return node

    def _use(self, node: Node, use: Use) -> None:
        node.uses.append(use)
        self.used_in.setdefault(use.file, []).append((use, node))

    def _define(self, file: str, facts: Json) -> None:
        named = self._named[file] = {}
        for known in facts.get("definitions", ()):
            node = self._add(file, known, **(located(self._code, file, known) if "address" in known else {}))
            node.is_request = "address" in known
            named[known["name"]] = node
            if known["kind"] == "loader":
                page = f"{kit[1]}.svelte" if (kit := _KIT_FILE.fullmatch(file)) else file
                self._use(node, Use(page, known["line"] if page == file else 1))
            elif _AUTO_IMPORTED.search(file):
                self._unimported.setdefault(known["name"], []).append(node)
        self._add_requests(file, facts.get("requests", ()))

    def _add_alias(self, file: str, alias: str, original: str) -> None:
        origin = self._modules.origin(file, original)
        holder, original = (origin.file, origin.name) if origin else (file, original)
        for name, node in list(self._named.get(holder or "", {}).items()):
            if name.partition(".")[0] == original:
                self._named.setdefault(file, {})[alias + name.removeprefix(original)] = node

    def _add_requests(self, file: str, requests: list[Json]) -> None:
        named, inline = self._named[file], dict[tuple[str, ...], Node]()
        placed = [(one, located(self._code, file, one)) for one in requests]
        placed = [(one, where) for one, where in placed if where.get("endpoint") or one.get("certain")]
        counts = Counter(one["owner"]["name"] for one, _ in placed if one.get("owner"))
        for request, where in placed:
            owner = request.get("owner") or {}
            name = owner.get("name", "")
            # A component, or a server's route handler, is not itself a source.
            if name and name not in named and not name.rpartition(".")[2][0].isupper():
                named[name] = self._add(file, owner, via=request["via"])
            if (
                counts[name] == 1
                and name in named
                and named[name].entry["kind"] == request["kind"] == "fetch"
            ):
                named[name].entry |= _present(where | {"via": request["via"]})
                named[name].is_request = True
                continue
            key = (str(where.get("method")), str(where.get("endpoint")), name)
            if key not in inline:
                label = " ".join(filter(None, (where.get("method"), where.get("endpoint") or "(computed)")))
                inline[key] = self._add(
                    file, request, name=_request_name(where, request), display_name=label, owner=name, **where
                )
                inline[key].is_request = True
            if symbols := [*inline[key].entry.get("hint_symbols", ()), *request.get("symbols", ())]:
                inline[key].entry["hint_symbols"] = list(dict.fromkeys(symbols))[:20]
            self._use(inline[key], Use(file, request["line"]))

    def _exported_names(self) -> set[str]:
        """What a source may be imported as. Following every import to its end would take far longer."""
        names = {name.partition(".")[0] for named in self._named.values() for name in named} - {"default"}
        return names | {
            new
            for facts in self._imports.values()
            for new, (_, old) in facts["passed_on"].items()
            if old in names or (old in ("default", "*") and is_likely_source(new, "", old))
        }

    def _unlikely_uses(self, file: str) -> dict[str, list[int]]:
        """Those that the scan did not look for."""
        names = tuple(
            local
            for local, (module, name) in self._imports.get(file, {}).get("names", {}).items()
            if name in self._heads
            and not is_likely_source(local, module, name)
            and self._is_source(file, local)
        )
        return _uses_in(file, self._code.read(file), names) if names and is_app_code(file) else {}

    def _is_source(self, file: str, local: str) -> bool:
        origin = self._modules.origin(file, local)
        named = self._named.get(origin.file or "", ()) if origin else ()
        return origin is not None and any(name.partition(".")[0] == origin.name for name in named)

    def _resolve(self, file: str, dotted: str) -> tuple[Node | None, str | None]:
        local, dot, part = dotted.partition(".")
        imported = self._imports.get(file, {}).get("names", {}).get(local)
        if not imported:
            return _member(self._named.get(file, {}), dotted) or self._auto_imported(file, local), None
        if imported[1] not in self._heads and imported[1] not in ("*", "default"):
            return None, None
        origin = self._modules.origin(file, local)
        if origin and origin.name == "*" and part:
            name, dot, part = part.partition(".")
            origin = self._modules.follow(origin.file, name, origin.module)
        if not origin or not (named := self._named.get(origin.file or "")):
            return None, None
        return _member(named, origin.name + dot + part), imported[0]

    def _auto_imported(self, file: str, name: str) -> Node | None:
        package = self._workspace.package_of
        options = self._unimported.get(name, ())
        return next((one for one in options if package(one.entry["file"]) is package(file)), None)

    def _link(self, file: str, uses: dict[str, list[int]]) -> None:
        for dotted, lines in uses.items():
            node, module = self._resolve(file, dotted)
            if node:
                for line in lines:
                    self._use(node, Use(file, line, module))
        if file in self.by_file:
            used = sorted(self.used_in.get(file, ()), key=lambda one: one[0].line)
            lines = [use.line for use, _ in used]
            for node in self.by_file[file]:
                if "display_name" not in node.entry:
                    start, end = bisect_left(lines, node.entry["line"]), bisect(lines, node.entry["end_line"])
                    node.calls = list(dict.fromkeys(one for _, one in used[start:end] if one is not node))

    def _finish(self, node: Node) -> None:
        node.uses.sort(key=lambda use: (use.file, use.line))
        node.entry |= {"used_count": len(node.uses), "language": "javascript", "discovered_by": "static"}
        if not node.is_request:
            # Further away, a hook that merely reads the user's store would claim the login's endpoint.
            direct = [one.entry for one in node.calls if one.is_request and "endpoint" in one.entry]
            if first := min(direct, key=lambda one: one.get("method") not in ("GET", "query"), default=None):
                node.entry |= {key: first[key] for key in ADDRESS_FIELDS if key in first}


def behind(node: Node) -> Iterator[Node]:
    """The requests that a source leads to, the nearest first."""
    reached = [node]
    for current in reached:
        if current.is_request and current is not node:
            yield current
        if len(reached) < _MOST_REACHED:
            reached += [one for one in current.calls[:_MOST_REACHED] if one not in reached]
