"""The hooks, stores, signals, loaders, routers and GraphQL documents that a file defines."""

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from annotask_jupyter.codebase.facts.data.addresses import LOOKS_LIKE_ONE, Reader
from annotask_jupyter.codebase.facts.data.file import (
    FUNCTIONS,
    File,
    ancestors,
    bare,
    bound_names,
    lines_of,
    member,
)
from annotask_jupyter.codebase.facts.data_names import library_kind
from annotask_jupyter.codebase.facts.source import field, text

Definition = dict[str, Any]

HOOK = re.compile(r"use[A-Z]")
_FACTORIES = {
    **dict.fromkeys(("ref", "shallowRef", "computed", "$state", "$derived", "useState"), "signal"),
    **dict.fromkeys(("reactive", "shallowReactive", "useLocalStorage", "useStorage"), "store"),
    **dict.fromkeys(("createTRPCRouter", "createServerFn", "defineAction"), "rpc"),
    **dict.fromkeys(("routeLoader$", "defineLoader", "defineBasicLoader"), "loader"),
}
"""They count by their name alone, and only where what they make is exported."""
_STORE_MAKER = re.compile(r"\w*Store|atom(?:[A-Z]\w*)?|createGlobalState")
_LOADERS = frozenset(("loader", "clientLoader", "getServerSideProps", "getStaticProps"))
_KIT_FILE = re.compile(r"\+(?:page|layout)(?:\.server)?\.[jt]s$")
_DECLARATIONS = ("lexical_declaration", "variable_declaration")
_OWNERS = (
    *("function_declaration", "generator_function_declaration", "class_declaration", "variable_declarator"),
    *("method_definition", "pair", "public_field_definition", "field_definition"),
)
_OPERATION = re.compile(
    r"^[ \t]*(?:(query|mutation|subscription)\b\s*(\w*)[^{]{0,2000})\{\s*(?:\w+\s*:\s*)?(\w+)", re.MULTILINE
)
_GRAPHQL = re.compile(rb"(?:gql|graphql|GraphQL \*/ ?)\(?\s*`")
_ENDPOINT = re.compile(rb"\.(query|mutation|infiniteQuery)(?=[(<])")
_INSTANCE = re.compile(rb"export const (\w+) = new (?!Map|Set|RegExp)(\w+)")
_RETURNS_OPTIONS = re.compile(rb"(?:return|=>)\s+(?:q|infiniteQ)ueryOptions[(<]")
_ROUTE_LOADER = re.compile(rb"loader: ")
_SERVER_FILE = re.compile(rb"""\s*['"]use server['"]""")


def _top_level(file: File) -> Iterator[Node]:
    """Each variable and function, and the statement that exports an expression by default."""
    for root in file.roots:
        for statement in root.children:
            if (kind := statement.type) == "export_statement":
                if not (inner := statement.child_by_field_name("declaration")):
                    if (value := field(statement, "value")) and value.type != "identifier":
                        yield statement
                    continue
                statement, kind = inner, inner.type
            if kind in _DECLARATIONS:
                yield from (one for one in statement.named_children if one.type != "comment")
            elif kind == "function_declaration":
                yield statement


def _maker(value: Node | None) -> str:
    """`create` for `create<State>()(persist(…))`."""
    if not value or value.type not in ("call_expression", "new_expression"):
        return ""
    while inner := bare(field(value, "function") or field(value, "constructor") or field(value, "object")):
        value = inner
    return text(value)[:100]


def _made_kind(file: File, name: str, maker: str) -> str | None:
    module, original = file.imported.get(maker, ("", maker))
    kind = library_kind(module, original)
    if original in ("defineStore", "createResource") or (
        kind in ("store", "signal") and not HOOK.match(original)
    ):
        return kind or "store"
    if name not in file.exported or not file.is_module:
        return None
    if original in ("queryOptions", "infiniteQueryOptions"):
        return "composable"
    if ".remote." in file.source.path or (original == "router" and b"rocedure" in file.data) or kind == "rpc":
        return "rpc"
    return "store" if _STORE_MAKER.fullmatch(original) else _FACTORIES.get(original)


def _kind(file: File, name: str, value: Node | None, is_exported: bool) -> str | None:
    if (maker := _maker(value)) and (kind := _made_kind(file, name, maker)):
        return kind
    if not value:
        return None
    if HOOK.match(name) and value.type not in ("true", "false", "binary_expression", "unary_expression"):
        return "composable"
    if not is_exported:
        return None
    if name in _LOADERS or (name == "load" and _KIT_FILE.search(file.source.path)):
        return "loader"
    if value.type in FUNCTIONS:
        if re.fullmatch(r"create\w+Store", name):
            return "store"
        if _RETURNS_OPTIONS.search(file.data, value.start_byte, value.end_byte):
            return "composable"
        if _SERVER_FILE.match(file.data):
            return "rpc"
        if re.match(r"fetch[A-Z]", name):
            return "fetch"
    return None


def _names(file: File, node: Node) -> list[str]:
    if not (target := node.child_by_field_name("name")):
        return [file.default]
    if target.type == "identifier":
        return [text(target)]
    if target.type == "array_pattern":
        return bound_names(target)[:1]
    # RTK Query's hooks are found at their endpoints.
    hooks = (name for name in bound_names(target) if HOOK.match(name) and name in file.exported)
    return [name for name in hooks if not name.endswith(("Query", "Mutation"))]


def declared(file: File, constants: dict[str, str]) -> Iterator[Definition]:
    """It also notes in `constants` the addresses and base URLs that other files may import."""
    # A component's own variables are no sources, unless they are hooks or stores.
    if not file.is_module and not any(cue in file.data for cue in (b"t use", b"n use", b"svelte/store")):
        return
    for node in _top_level(file):
        value = node if node.type == "function_declaration" else bare(node.child_by_field_name("value"))
        for name in _names(file, node):
            is_default = name == file.default
            is_exported = is_default or name in file.exported
            if kind := _kind(file, name, value, is_exported):
                yield {"kind": kind, "name": name, "via": _maker(value)} | lines_of(node)
            elif is_exported and value and value.type not in FUNCTIONS:
                constants.update(_addresses(file, "default" if is_default else name, value))


def instances(file: File) -> dict[str, str]:
    """For each exported object, its class."""
    return {name.decode(): made_from.decode() for name, made_from in _INSTANCE.findall(file.data)}


def _addresses(file: File, name: str, value: Node, depth: int = 0) -> Iterator[tuple[str, str]]:
    if value.type in ("call_expression", "new_expression"):
        if re.search(rb"base(?:URL|Url)|prefixUrl", value.text or b"") and (
            base := Reader(file).base_of(value)
        ):
            yield name, base
    elif re.search(rb"""['"`}](?:/|http)""", file.data[value.start_byte : value.start_byte + 300]):
        if value.type != "object":
            if LOOKS_LIKE_ONE.fullmatch(address := Reader(file).read(value)):
                yield name, address
        elif depth < 2:
            for pair in value.named_children:
                if inner := bare(field(pair, "value")):
                    yield from _addresses(file, f"{name}.{text(field(pair, 'key'))}", inner, depth + 1)


def graphql_operations(document: str) -> Iterator[tuple[int, Definition]]:
    """Each with its offset."""
    for found in _OPERATION.finditer(document):
        known = {"kind": "graphql", "name": found[2] or found[3], "method": found[1], "address": found[3]}
        yield found.start(1), known


def embedded(file: File) -> Iterator[Definition]:
    """Those that may stand anywhere in an expression."""
    data = file.data
    for found in _GRAPHQL.finditer(data) if b"gql" in data or b"raphql" in data or b"raphQL" in data else ():
        tick = file.node(found.end() - 1, found.end())
        if tick and tick.type == "`" and (template := tick.parent):
            holder = next((one for one in list(ancestors(template))[:3] if field(one, "name")), None)
            for _, known in list(graphql_operations(text(template)[1:]))[:1]:
                name = {"name": text(field(holder, "name"))} if holder else {}
                yield known | name | lines_of(holder or template) | {"via": "gql"}
    if b"createApi" in data or b"injectEndpoints" in data:
        yield from filter(None, (_redux_endpoint(file, found) for found in _ENDPOINT.finditer(data)))
    for found in _ROUTE_LOADER.finditer(data) if b"oute" in data else ():
        key = file.node(found.start(), found.start() + len("loader"))
        pair = key.parent if key and text(key) == "loader" else None
        is_route = pair and member(pair.parent, "component", "Component", "element", "path")
        if pair and is_route and (value := field(pair, "value")) and value.type in FUNCTIONS:
            yield {"kind": "loader", "name": "loader"} | lines_of(pair)


def _redux_endpoint(file: File, found: re.Match[bytes]) -> Definition | None:
    """RTK Query makes a hook of each endpoint."""
    start = file.node(*found.span(1))
    outer = list(ancestors(start))[:3] if start else []
    if [one.type for one in outer] != ["member_expression", "call_expression", "pair"]:
        return None
    key, ending = text(field(outer[2], "key")), found[1].decode()
    options = field(outer[1], "arguments")
    query = member(options.named_child(0), "query") if options and options.named_child_count else None
    body, reader = bare(field(query, "body")), Reader(file)
    base = re.search(rb"baseUrl:\s*", file.data)
    value = file.node(base.start(), base.end()) if base else None
    return {
        "kind": "composable",
        "name": f"use{key[:1].upper()}{key[1:]}{ending[0].upper()}{ending[1:]}",
        "via": "createApi",
        "address": reader.read(member(body, "url") or body),
        "base": reader.read(field(value, "value")) if value else "{base}",
        "method": reader.read(verb).upper() if (verb := member(body, "method")) else "GET",
    } | lines_of(outer[2])


def owner_of(file: File, node: Node) -> Definition | None:
    """The top-level function that holds a node, or the method of a top-level object or class."""
    names: list[str] = []
    for outer in reversed([one for one in ancestors(node) if one.type in _OWNERS]) if file.is_module else ():
        if not names and outer.type in ("method_definition", "pair"):
            names.append(file.default)
        names.append(text(field(outer, "name") or field(outer, "key") or field(outer, "property")))
        value = bare(field(outer, "value")) or outer
        if value.type in ("object", "class_declaration"):
            continue
        is_function = value.type in FUNCTIONS or (_maker(value) and value.start_byte != node.start_byte)
        if is_function and re.fullmatch(r"[\w$-]+(?:\.[\w$]+)*", name := ".".join(names)):
            return {"kind": "fetch", "name": name} | lines_of(outer)
        break
    return None
