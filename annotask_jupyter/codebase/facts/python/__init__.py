"""What a Python module or a notebook defines, serves, loads and draws."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from typing import TypedDict

from tree_sitter import Node

from annotask_jupyter.codebase.facts.python import sources, web, widgets
from annotask_jupyter.codebase.facts.python.expressions import Expression, Reader
from annotask_jupyter.codebase.facts.python.outline import Outline, Place, dotted
from annotask_jupyter.codebase.facts.source import Script, Source, Unusable, field

_CUES = (
    *(b"requests", b"httpx", b"aiohttp", b"urllib", b"read_", b"scan_", b"ExcelFile", b"execute", b"sql"),
    *(b"query", b".objects.", b"_or_404", b"select", b"SELECT", b"streamlit", b"dash", b"ipywidgets"),
    *(
        b"flask",
        b"fastapi",
        b"django",
        b"starlette",
        b"route",
        b"render",
        b"Template",
        b"session.get",
        b"data",
        b"txt(",
    ),
)
_CALLED = re.compile(rb"(?<![\w.])(?<!def )[\w.]++(?=\()")
_CALL_NAME = re.compile(rb"\b\w++(?=\()")
_WANTED = {*sources.NAMES, *web.REGISTERING}
_WORD = re.compile(rb"(?<![\w.])\w+")
_URL_LIST = re.compile(r"patterns|urls|routes")
_MAX_NESTING = 100
_FEEDS_NO_SCREEN = re.compile(
    r"(?:^|/)(?:(?:test|tests|tests_\w+|migrations|alembic)/|(?:test_\w+|\w+_test|tests|conftest)\.py$)"
)
_END = sys.maxsize

Definition = tuple[int, int, int, list[str] | None]
"""Its cell (-1 in a module), first and last line, and a class's bases."""


class Python(TypedDict):
    imports: dict[str, str]
    stars: list[str]
    defined: dict[str, Definition]
    """By dotted name, as the values are."""
    values: dict[str, Expression]
    called: dict[str, int]
    """How often it calls each function that it defines or imports."""
    registrations: list[web.Registration]
    renders: list[tuple[str, str, int, int]]
    """A template, and the scope, cell and line that name it."""
    sources: list[sources.Found]
    widgets: list[widgets.Widget]


def _calls(outline: Outline, script: Script, draws: bool) -> Iterator[tuple[str, Node]]:
    allowance = _MAX_NESTING * len(script.data)
    for found in _CALL_NAME.finditer(script.data):
        name = found[0].decode()
        name = outline.imports.get(name, name).rpartition(".")[2]
        is_sample = script.data.endswith(b"data.", 0, found.start())
        if draws or is_sample or name in _WANTED or name.startswith(sources.PREFIXES):
            node = script.root.descendant_for_byte_range(found.start(), found.end() + 1)
            if node and node.type == "call":
                # Each call costs as much as it is deep.
                if (allowance := allowance - (node.end_byte - node.start_byte)) < 0:
                    raise Unusable("nested too deeply")
                yield name, node


def _placed(found: sources.Found, node: Node, at: Place) -> sources.Found:
    lines = {"line": node.start_point.row + 1, "end": node.end_point.row + 1}
    return found | lines | {"cell": at.cell, "scope": at.scope}


def _read_calls(outline: Outline, script: Script, facts: Python) -> None:
    draws = any(name.startswith(widgets.LIBRARIES) for name in (*outline.imports.values(), *outline.stars))
    for name, call in _calls(outline, script, draws):
        at = outline.place(script, call)
        if draws and (widget := widgets.of_call(outline, call, at)):
            facts["widgets"].append(widget)
        elif name in web.REGISTERING:
            facts["registrations"] += filter(None, [web.registration(outline, call, at)])
        elif found := sources.of_call(outline, call, at):
            facts["sources"].append(_placed(found, call, at) | {"variable": sources.variable_of(call)})


def _read_functions(outline: Outline, facts: Python) -> None:
    inside: dict[str, list[sources.Found]] = {}
    for source in facts["sources"]:
        inside.setdefault(source["scope"], []).append(source)
    for one in outline.defined:
        if found := sources.of_function(outline, one):
            reads = inside.get(one.name, []) if found["kind"] != "callback" else []
            for source in reads:
                source["cached"] = True
            if len(reads) != 1 and found["kind"] != "memo":
                facts["sources"].append(_placed(found, one.node, one.place._replace(scope=one.name)))


def _values(outline: Outline, facts: Python) -> None:
    """Those that another file, or a route, can refer to."""
    routers = {call[1].partition(".")[0] for call, _, _ in facts["registrations"] if call}
    for (scope, name), bindings in outline.bindings.items():
        is_local = scope and facts["defined"][scope][3] is None
        is_urls, last = _URL_LIST.search(name), bindings[-1]
        if (is_local and name not in routers) or (last.value.type in ("list", "tuple") and not is_urls):
            continue
        value = Reader(outline, 20_000 if is_urls else 60).value_of(name, Place(_END, _END, scope))
        if value is not None:
            facts["values"][f"{scope}.{name}".lstrip(".")] = value


def _bases(node: Node) -> list[str] | None:
    if node.type != "class_definition":
        return None
    listed = field(node, "superclasses")
    return [dotted(field(one, "value") or one) for one in (listed.named_children if listed else ())]


def extract(source: Source) -> Python | None:
    if source.suffix == ".py" and _FEEDS_NO_SCREEN.search(source.path):
        return None
    code = b"\n".join(script.data for script in source.scripts)
    has_cue = any(cue in code for cue in _CUES)
    outline = Outline(source.scripts, enters_functions=has_cue)
    defined = {
        one.name: (one.place.cell, one.node.start_point.row + 1, one.node.end_point.row + 1, _bases(one.node))
        for one in outline.defined
    }
    called = ((name.decode(), count) for name, count in Counter(_CALLED.findall(code)).items())
    known = {"self", *outline.imports, *(name.rpartition(".")[2] for name in defined)}
    facts: Python = {
        "imports": outline.imports,
        "stars": outline.stars,
        "defined": defined,
        "values": {},
        "called": {name: count for name, count in called if name.partition(".")[0] in known},
        "registrations": web.decorated_routes(outline),
        "renders": [],
        "sources": [],
        "widgets": [],
    }
    for script in source.scripts if has_cue else ():
        _read_calls(outline, script, facts)
        if b"render" in code or any(name.startswith(web.LIBRARIES) for name in outline.imports.values()):
            facts["renders"] += web.templates_named(outline, script)
    _read_functions(outline, facts)
    _values(outline, facts)
    if loose := [one for one in facts["sources"] if not one["scope"] and one["variable"]]:
        words = Counter(_WORD.findall(code))
        for one in loose:
            assigned = len(outline.bindings.get(("", one["variable"]), ()))
            one["uses"] = max(words[one["variable"].encode()] - assigned, 0)
    return facts if any(facts.values()) else None
