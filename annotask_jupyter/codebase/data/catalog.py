"""The project's data sources, and the libraries that they are made with."""

from typing import get_args

from annotask_jupyter.codebase.data.graph import Graph, Node
from annotask_jupyter.codebase.data.model import Kind, Use
from annotask_jupyter.codebase.facts.data_names import AUTO_IMPORTED, library_kind, package_of
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python import data as python
from annotask_jupyter.codebase.workspace import Workspace
from annotask_jupyter.core.jsonio import Json

KIND_ORDER = {kind: place for place, kind in enumerate(get_args(Kind))}
_FRAMEWORK_MODULES = {"$app": "@sveltejs/kit", "astro:content": "astro"}


def _entries(code: Code) -> list[Json]:
    found = [node.entry for node in code.table(Graph).nodes] + python.entries(code)
    return sorted(found, key=lambda one: (-one["used_count"], KIND_ORDER[one["kind"]], one["name"]))


def entries(code: Code) -> list[Json]:
    """In the shape of `DataEntry`, the most used first. Do not change them."""
    return code.table(_entries)


def _by_name(code: Code) -> dict[str, list[Json]]:
    found: dict[str, list[Json]] = {}
    for entry in entries(code):
        for name in {entry["name"], entry.get("display_name") or entry["name"]}:
            found.setdefault(name, []).append(entry)
    methods: dict[str, list[Json]] = {}
    for entry in entries(code):
        if "." in entry["name"]:
            methods.setdefault(entry["name"].rpartition(".")[2], []).append(entry)
    return methods | found


def find(
    code: Code,
    name: str,
    kind: str | None = None,
    file: str | None = None,
    method: str | None = None,
    line: int | None = None,
) -> list[Json]:
    """The entries with that name or display name, or else that method, narrowed by whatever else is given."""
    wanted = {"kind": kind, "file": file, "method": method, "line": line}
    return [
        entry
        for entry in code.table(_by_name).get(name, ())
        if all(
            not value or str(entry.get(key)).lower() == str(value).lower() for key, value in wanted.items()
        )
    ]


def node_of(code: Code, entry: Json) -> Node | None:
    return next((one for one in code.table(Graph).by_file.get(entry["file"], ()) if one.entry is entry), None)


def uses(code: Code, entry: Json) -> list[Use]:
    """`entry` is one that `entries` or `find` gave."""
    if entry["language"] == "python":
        return python.uses(code, entry)
    return node.uses if (node := node_of(code, entry)) else []


def library_uses(code: Code, file: str) -> list[tuple[str, str, Use]]:
    """The name, the kind and the place of each use that a file makes of a data library."""
    imported, found = code.of("imports").get(file, {}).get("names", {}), []
    for dotted, lines in code.of("data").get(file, {}).get("uses", {}).items():
        local = dotted.partition(".")[0]
        module, name = imported.get(local, (None, local))
        kind = library_kind(module, name) if module else AUTO_IMPORTED.get(name)
        if kind and not dotted.startswith("axios.is"):
            shown = ".".join(dotted.split(".")[:2]) if name in ("default", "*") else name
            found += [(shown, kind, Use(file, line, module)) for line in lines]
    return found


def all_library_uses(code: Code) -> list[tuple[str, str, Use]]:
    return [use for file in code.of("data") for use in library_uses(code, file)]


def libraries(code: Code) -> list[Json]:
    """Those that the code really uses. Get them with `code.table(libraries)`."""
    workspace = code.layout.table(Workspace)
    used = [
        (package_of(use.import_path or "nuxt"), name, use.file)
        for name, _, use in code.table(all_library_uses)
    ]
    used += [("htmx.org", "htmx", one["file"]) for one in entries(code) if one.get("via") == "htmx"]
    found: dict[str, Json] = {}
    for package, name, file in dict.fromkeys(used):
        package = _FRAMEWORK_MODULES.get(package, package)
        asked = (
            one.dependencies.get(package) for one in (workspace.package_of(file), workspace.packages["."])
        )
        version = next(filter(None, asked), None)
        if version or package != "nuxt":
            known = {"name": package, "detected_patterns": []} | ({"version": version} if version else {})
            if name not in (patterns := found.setdefault(package, known)["detected_patterns"]):
                patterns.append(name)
    return [found[name] for name in sorted(found)] + python.libraries(code)
