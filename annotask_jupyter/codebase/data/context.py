"""The data sources near a line, and the endpoints, schemas and handlers behind them."""

import posixpath
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from annotask_jupyter.codebase import places
from annotask_jupyter.codebase.components.service import used_catalog
from annotask_jupyter.codebase.data import catalog
from annotask_jupyter.codebase.data.graph import ADDRESS_FIELDS, Graph, Node, behind
from annotask_jupyter.codebase.endpoints.observed import joined_catalog
from annotask_jupyter.codebase.facts.kinds import JAVASCRIPT, PYTHON, TEMPLATES
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python import data as python
from annotask_jupyter.codebase.schemas import matching
from annotask_jupyter.codebase.schemas.join import handler_of
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project

MAX_SOURCES, MAX_BEHIND, MAX_OBSERVED, MAX_SCHEMA_BYTES = 20, 5, 20, 8000
_SHOWN = ("kind", "name", "endpoint", "method", "resolved_endpoint", "dynamic_endpoint", "via")
_FAR = 99
_LOADED = re.compile(r"LoaderData|\$props\(|export let data|page\.data")
_LAYOUT_FILES = ("+layout.ts", "+layout.js", "+layout.server.ts", "+layout.server.js")


class Near(NamedTuple):
    source: Json
    node: Node | None
    lines: range


def _shown(node: Node, **more: object) -> Json:
    entry = node.entry
    fields = {key: entry.get(key) for key in _SHOWN} | more
    return {key: value for key, value in fields.items() if value}


def _in_file(code: Code, file: str) -> list[Near]:
    graph, found = code.table(Graph), []
    for use, node in graph.used_in.get(file, ()):
        entry = node.entry
        is_inline = "display_name" in entry
        defined = {} if is_inline else {"defined_in": entry["file"], "defined_at": entry["line"]}
        source = _shown(node, line=use.line, module=use.import_path, **defined)
        found.append(Near(source, node, range(use.line, use.line + 1)))
    for node in graph.by_file.get(file, ()):
        if "display_name" not in (entry := node.entry):
            found.append(
                Near(_shown(node, line=entry["line"]), node, range(entry["line"], entry["end_line"] + 1))
            )
    made = {(one.source["line"], one.source.get("via")) for one in found}
    for name, kind, use in catalog.library_uses(code, file):
        # A client's call, or a factory's, is already there as what it makes.
        if (use.line, name.partition(".")[0]) not in made:
            source = {"kind": kind, "name": name, "line": use.line} | (
                {"module": use.import_path} if use.import_path else {}
            )
            found.append(Near(source, None, range(use.line, use.line + 1)))
    return found


def _nearest_first(found: list[Near], line: int, feeding: dict[int, int]) -> list[Near]:
    def distance(near: Near) -> tuple[int, int, bool, int]:
        gap = max(near.lines.start - line, line - near.lines[-1], 0)
        hops = feeding.get(near.lines.start, _FAR)
        return hops, gap, near.node is None, catalog.KIND_ORDER[near.source["kind"]]

    once: dict[object, Near] = {}
    for near in sorted(found, key=distance):
        once.setdefault(near.node or near.source["name"], near)
    return list(once.values())


def _followed(ranked: list[Near], words: set[str]) -> list[Json]:
    """After each hook or store come its requests: first those whose variables are among `words`."""
    sources, seen = [], {near.node for near in ranked}
    for near in ranked[:MAX_SOURCES]:
        requests = [one for one in behind(near.node) if one not in seen] if near.node else []
        requests.sort(key=lambda one: words.isdisjoint(one.entry.get("hint_symbols", ())))
        source = near.source
        if requests and not words.isdisjoint(requests[0].entry.get("hint_symbols", ())):
            # Of a loader's many endpoints, this is the one that the line shows.
            source = {key: value for key, value in source.items() if key not in ADDRESS_FIELDS}
            source |= {key: value for key, value in requests[0].entry.items() if key in ADDRESS_FIELDS}
        sources.append(source)
        for node in requests[:MAX_BEHIND]:
            seen.add(node)
            place = {"file": node.entry["file"], "line": node.entry["line"]}
            sources.append(_shown(node, through=near.source["name"], **place))
    return sources[:MAX_SOURCES]


def _served(project: Project, code: Code, method: str | None, url: str) -> Json:
    """What the schemas and the Python code say of an endpoint."""
    match = matching.resolve(project, code, method, url) or {}
    known = {
        "response_schema_ref": match.get("response_schema_ref"),
        "schema_in_repo": match.get("schema_in_repo"),
        "response_schema": match.get("operation", {}).get("response_schema"),
        "handler": handler_of(project, code, method, url),
    }
    return {key: value for key, value in known.items() if value is not None}


def _with_backends(project: Project, code: Code, sources: list[Json]) -> list[Json]:
    found, has_schema = [], False
    for source in sources:
        url = source.get("resolved_endpoint") or source.get("endpoint")
        is_request = url and (source.get("method") or not source.get("python_kind"))
        found.append(
            source | _served(project, code, source.get("method"), str(url)) if is_request else source
        )
        if schema := found[-1].get("response_schema"):
            if has_schema or len(jsonio.encode(schema)) > MAX_SCHEMA_BYTES:
                del found[-1]["response_schema"]
            has_schema = True
    return found


def _layout_loaders(code: Code, file: str) -> list[Near]:
    """A SvelteKit page also gets what the layouts around it load."""
    if not posixpath.basename(file).startswith("+"):
        return []
    files = (str(folder / name) for folder in PurePosixPath(file).parents for name in _LAYOUT_FILES)
    nodes = (node for one in files for node in code.table(Graph).by_file.get(one, ()))
    return [
        Near(
            _shown(node, line=1, defined_in=node.entry["file"], defined_at=node.entry["line"]),
            node,
            range(1, 2),
        )
        for node in nodes
        if node.entry["kind"] == "loader"
    ]


def _from_parents(project: Project, code: Code, file: str, line: int, read: set[str]) -> list[Json]:
    from annotask_jupyter.codebase.data.parents import passed_to

    found = dict[object, Json]()
    for passed in passed_to(used_catalog(project, code), file, line, read):
        (lines, names), words = passed.trail, set(re.findall(r"\w+", passed.said))
        nearest = _nearest_first(_in_file(code, passed.file), 0, lines)
        fed = [near for near in nearest if near.lines.start in lines or near.source["name"] in names]
        for source in _followed(fed, words):
            source = {"file": passed.file, "prop": passed.prop} | source
            found.setdefault((source["file"], source["line"], source["name"]), source)
    return list(found.values())


def _in_javascript(project: Project, code: Code, file: str, line: int, focus: bool) -> Json:
    found, more = _in_file(code, file) + _layout_loaders(code, file), Json()
    feeding, said, passed = dict[int, int](), "", list[Json]()
    if file.lower().endswith(JAVASCRIPT) and (
        found or file in code.of("data") or file in code.of("components")
    ):
        from annotask_jupyter.codebase.data.reading import Reading  # it brings in the parsers

        reading = Reading(file, code.read(file))
        feeding, read = reading.feeding(line)
        said = reading.text_of(feeding)
        passed = _from_parents(project, code, file, line, read) if read else []
        if loaded := [hops for at, hops in feeding.items() if _LOADED.search(reading.text_of([at]))]:
            loaders = (near for near in found if near.node and near.source["kind"] == "loader")
            feeding |= {near.lines.start: min(loaded) for near in loaders}
        more = {
            "rendered_identifiers": ",".join(reading.identifiers(line)),
            "route_bindings": reading.route_bindings(),
        }
    ranked = _nearest_first(found, line, feeding)
    fed = [near for near in ranked if near.lines.start in feeding]
    own = _followed(fed if focus and (fed or passed) else ranked, set(re.findall(r"\w+", said)))
    first = len(_followed(fed, set()))
    sources = [*own[:first], *passed, *own[first:]][:MAX_SOURCES]
    return {"sources": sources} | {key: value for key, value in more.items() if value}


def _in_any(
    project: Project, code: Code, file: str, line: int, cell: int | None, route: str, focus: bool
) -> Json:
    if not file.lower().endswith((*PYTHON, *TEMPLATES)):
        return _in_javascript(project, code, file, line, focus)
    found = python.context(code, file, line, cell, route)
    # A template's own requests, through htmx or a script, come first only where they stand on the line.
    made = _in_javascript(project, code, file, line, focus)["sources"]
    sources = sorted([*found["sources"], *made], key=lambda one: one not in made or one["line"] != line)
    return found | {"sources": sources[:MAX_SOURCES]}


def at_line(
    project: Project,
    code: Code,
    file: str,
    line: int,
    cell: str | None,
    *,
    route: str = "",
    focus: bool = False,
) -> Json:
    """With `focus`, only the sources that feed the element at the line, if any are known to."""
    index = places.cell_index(project, file, cell)
    if cell and index is None:
        raise AnnotaskError("not_found", f"cell: {file} has no saved cell {cell}")
    found = _in_any(project, code, file, line, index, route, focus)
    found = found | {"sources": _with_backends(project, code, found["sources"])}
    return jsonio.as_object(places.with_cell_ids(project, found, file))


def probe(code: Code, file: str) -> Json:
    sources = [near.source for near in _nearest_first(_in_file(code, file), 0, {})]
    if file.lower().endswith((*PYTHON, *TEMPLATES)):
        sources += python.context(code, file, 0, None)["sources"]
    first = min(sources, key=lambda source: "endpoint" not in source, default=None)
    primary = {"primaryKind": first["kind"], "primaryName": first["name"]} if first else {}
    return {"hasData": first is not None} | primary


def observed_on(project: Project, code: Code, route: str) -> list[Json]:
    """The calls that the app made on a page, the latest first."""
    page = route.partition("?")[0]
    rows = [
        row for row in joined_catalog(project, code).endpoints if any(one.route == page for one in row.routes)
    ]
    found = []
    for row in rows[:MAX_OBSERVED]:
        served = _served(project, code, row.method, row.origin + row.path)
        served.pop("response_schema", None)
        status = {} if row.lastStatus is None else {"status": row.lastStatus}
        found.append(
            {"method": row.method, "endpoint": row.origin + row.pattern, "count": row.count} | status | served
        )
    return found
