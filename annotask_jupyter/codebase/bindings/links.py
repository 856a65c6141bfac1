"""Between files: who imports a name, and which component a tag means."""

import posixpath
import re

from annotask_jupyter.codebase.bindings.directives import camel
from annotask_jupyter.codebase.bindings.document import Document, Variable
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.modules import Modules, Origin
from annotask_jupyter.codebase.workspace import Workspace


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


def importers(code: Code, name: str, file: str = "") -> list[tuple[str, str]]:
    """The files that may import that name, or that file as a whole, with the name that each gives it."""
    found = code.table(_importers)
    return [*found.get(name, ()), *found.get(_stem(file), ())]


def _libraries(code: Code) -> frozenset[str]:
    return frozenset(
        name for one in code.layout.table(Workspace).packages.values() for name in one.dependencies
    )


def app_of(code: Code, file: str) -> str | None:
    """The folder of the workspace's member that holds it, if no other package depends on that."""
    package = code.layout.table(Workspace).package_of(file)
    is_app = package.is_member and package.folder != "." and package.name not in code.table(_libraries)
    return package.folder if is_app else None


def child(code: Code, document: Document, tag: str) -> Origin | None:
    """None for an element of the page."""
    name = camel(f"-{tag}") if document.suffix == ".vue" and "-" in tag else tag
    if tag == "svelte:self":
        return Origin(document.path, "default", "")
    if not name[:1].isupper() and "." not in name:
        return None
    local, _, member = name.partition(".")
    if origin := code.table(Modules).origin(document.path, local):
        return code.table(Modules).follow(origin.file, member, origin.module) if member else origin
    if document.analyzer == "jsx" and not member and document.declaration(Variable(None, name)):
        return Origin(document.path, name, "")
    options = list(code.table(_unimported_components).get(name.lower(), ()))
    is_found = document.suffix == ".vue" and len(options) == 1
    return Origin(options.pop() if is_found else None, "default", "")
