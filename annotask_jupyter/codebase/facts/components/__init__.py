"""The components that a file defines. Their types stay unexpanded, since they may come from other files."""

import posixpath
import re
from typing import TypedDict

from annotask_jupyter.codebase.facts.components import elements, svelte, vue
from annotask_jupyter.codebase.facts.components.declared import Declared, references
from annotask_jupyter.codebase.facts.components.parts import Defined
from annotask_jupyter.codebase.facts.components.scripts import Module
from annotask_jupyter.codebase.facts.jsdoc import read_doc
from annotask_jupyter.codebase.facts.source import Source
from annotask_jupyter.codebase.facts.tags import markup_start, pascal_case
from annotask_jupyter.codebase.facts.type_members import Definition

_READERS = {".vue": vue.read_file, ".svelte": svelte.read_svelte, ".astro": svelte.read_astro}
_SIGNS = (b"/>", b"</", b"defineComponent", b"customElement", b"styled")
_CAPITAL_CONSTANT = re.compile(rb"""const [A-Z][a-z]\w* = (?!z\.|[\[{\d"'])""")
_ABOUT = re.compile(rb"<!--\s*@component\b(.*?)-->", re.DOTALL)


class Components(TypedDict):
    defined: dict[str, Defined]
    """By local name. A file that is one component has it under `default`."""
    exports: dict[str, str]
    types: dict[str, Definition]


def _name_of_file(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0] if not name.startswith("[") else name.rpartition(".")[0]
    if stem == "index" or stem.startswith(("+", "[")) or name in ("page.tsx", "layout.tsx"):
        stem = f"{posixpath.basename(folder)} {stem.removeprefix('index')}"
    return pascal_case(stem) or "Index"


def _whole_file(source: Source) -> Defined:
    data = source.data
    found: Defined = {
        "name": _name_of_file(source.path),
        "framework": source.suffix[1:],
        "line": 1,
        "endLine": data.rstrip().count(b"\n") + 1,
        "props": [],
        "events": [],
        "slots": [],
        "defaults": {},
    }
    _READERS[source.suffix](source, found)
    found["slots"].append(elements.slots_in(data, markup_start(source)))
    if b"@component" in data and (about := _ABOUT.search(data)):
        doc = read_doc(f"/**{about[1].decode(errors='replace')}*/")
        found["description"], found["deprecated"] = doc.description, doc.deprecated
    return found


def _inline_elements(source: Source) -> dict[str, Defined]:
    """From `customElements.define('a-b', class extends HTMLElement {})`."""
    defined = {}
    for call in elements.DEFINE.finditer(source.data):
        keyword = source.scripts[0].root.descendant_for_byte_range(*call.span(2))
        if keyword and keyword.type == "class" and (node := keyword.parent):
            found: Defined = {"name": pascal_case(call[1].decode()), "props": [], "defaults": {}}
            found["line"], found["endLine"] = node.start_point[0] + 1, node.end_point[0] + 1
            if elements.read_class(source, node, found, call[1].decode()):
                defined[found["name"]] = found
    return defined


def extract(source: Source) -> Components | None:
    if source.suffix in _READERS:
        defined, exports = {"default": _whole_file(source)}, {"default": "default"}
    elif source.path.endswith(".d.ts") or not (
        source.suffix.endswith("x")
        or _CAPITAL_CONSTANT.search(source.data)
        or any(sign in source.data for sign in _SIGNS)
    ):
        return None
    else:
        module = Module(source, _name_of_file(source.path))
        defined, exports = module.defined | _inline_elements(source), module.exports
    if not defined:
        return None
    shapes = [[one["props"], one.get("events"), one.get("slots")] for one in defined.values()]
    names = list(references(shapes))
    return {
        "defined": defined,
        "exports": exports,
        "types": Declared(source).needed_by(names) if names else {},
    }
