"""Small questions about JavaScript's syntax trees."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from annotask_jupyter.codebase.facts.data.file import FUNCTIONS, ancestors, bare
from annotask_jupyter.codebase.facts.source import field, text

Path = tuple[str, ...]
"""The keys that lead from an expression to the value. Empty if all of the expression is made from it."""
CALL = "()"
"""The key for what a function returns."""
TAGS = ("jsx_opening_element", "jsx_self_closing_element")
_GIVES_DATA = re.compile(r"queryFn|mutationFn|fetcher|get|api|query|request|select|load|loader")
_SETTER = re.compile(
    r"(?:set|add|update)(?!Item$|Attribute|Property|Timeout|Interval|EventListener|\w+Interceptor)[A-Z]\w*"
    r"|dispatch|commit|\$?emit"
)
_MAKES_AN_OBJECT = re.compile(r"(?:use|create)?[A-Z]\w*")
_HOLDS_DATA = re.compile(
    r"(?i).*(?:data|items|list|rows|values?|state|schema|columns|options|text|source)|\d+"
)
_BOXES = ("value", "current")
_NAMES = ("identifier", "shorthand_property_identifier_pattern")


def parts(node: Node | None) -> list[Node]:
    return [one for one in node.named_children if one.type != "comment"] if node else []


def on_line(roots: list[Node], line: int) -> Iterator[Node]:
    """The nodes that have a part of a line, the outermost first. For any grammar."""
    pending = [*roots]
    for node in pending:
        if node.start_point.row < line <= node.end_point.row + 1:
            pending += node.named_children
            yield node


def key_of(node: Node | None) -> str:
    return text(node).strip("'\"")


def item_of(path: Path) -> Path:
    """Where the value is in an item of a list. A list's other keys stand for those of its items."""
    return path[1:] if path and path[0].isdecimal() else path


def under(path: Path, key: str) -> Path | None:
    """Where the value is in a member. None if it is in another."""
    if not path or path[0] == key:
        return path[1:]
    return path if key in _BOXES or (key.isdecimal() and not path[0].isdecimal()) else None


def targets(pattern: Node | None, path: Path = ()) -> Iterator[tuple[Node, Path]]:
    """The names and members that a pattern gives the value to."""
    pending: list[tuple[Node | None, Path | None]] = [(pattern, path)]
    for node, inner in pending:
        if node is None or inner is None:
            continue
        if node.type == "object_pattern":
            named = [(one, _pattern_key(one)) for one in parts(node)]
            is_taken = bool(inner) and any(key == inner[0] for _, key in named)
            pending += [(one, under(inner, key)) for one, key in named if key]
            pending += [(one, inner) for one, key in named if not key and not is_taken]
        elif node.type == "array_pattern":
            place = 0
            for one in node.children:
                place += one.type == ","
                if one.is_named:
                    pending.append((one, under(inner, str(place))))
        elif node.type in (*_NAMES, "this", "member_expression", "subscript_expression"):
            yield node, inner
        elif node.type in ("rest_pattern", "formal_parameters"):
            pending += [(one, inner) for one in parts(node)]
        else:
            pending.append((field(node, "pattern") or field(node, "left") or field(node, "value"), inner))


def _pattern_key(node: Node) -> str:
    return "" if node.type == "rest_pattern" else key_of(field(node, "key") or field(node, "left") or node)


def parameters(function: Node) -> list[Node]:
    single = field(function, "parameter")
    return [single] if single else parts(field(function, "parameters"))


def first_argument(call: Node | None) -> Node | None:
    return next(iter(parts(field(call, "arguments"))), None)


def unwrapped(node: Node | None) -> Node | None:
    """Without wrappers such as `memo(forwardRef(…))`."""
    while (node := bare(node)) and node.type == "call_expression":
        node = first_argument(node)
    return node


def function_in(node: Node | None) -> Node | None:
    return inner if (inner := unwrapped(node)) and inner.type in FUNCTIONS else None


def function_around(node: Node) -> Node | None:
    return next((one for one in ancestors(node) if one.type in FUNCTIONS), None)


def callee_name(call: Node) -> str:
    """`map` for `items.map(…)`."""
    callee = bare(field(call, "function") or field(call, "constructor"))
    return text(field(callee, "property") or callee)


def opening_tag(node: Node | None) -> Node | None:
    return field(node, "open_tag") or node if node and node.type in ("jsx_element", *TAGS) else None


def is_page_tag(name: Node) -> bool:
    """`<form>` does not read a variable of that name."""
    return text(name)[:1].islower() and name.parent is not None and name.parent.type in TAGS


def returned_tags(function: Node) -> list[Node]:
    """The elements that a function returns at its top level."""
    body = bare(field(function, "body"))
    statements = parts(body) if body and body.type == "statement_block" else []
    results = [
        body,
        *(one.named_child(0) for one in statements if one.type == "return_statement" and parts(one)),
    ]
    return [tag for one in results if (tag := opening_tag(bare(one)))]


def is_markup(node: Node) -> bool:
    inner = bare(node) or node
    if inner.type == "ternary_expression":
        return any(opening_tag(bare(one)) for one in inner.named_children)
    return opening_tag(inner) is not None or callee_name(inner) == "map"


def function_children(holder: Node) -> list[Node]:
    """For the braces of a prop: the functions between its element's tags."""
    element = next(islice(ancestors(holder), 2, None), None)
    braces = [one for one in parts(element) if one.type == "jsx_expression"]
    is_open = element is not None and holder.start_byte < (field(element, "open_tag") or holder).end_byte
    return [inner for one in braces if is_open for inner in parts(one) if inner.type in FUNCTIONS]


def root_of(target: Node | None) -> tuple[Node | None, Path]:
    """`state` and `("user",)` for `state.value.user`."""
    keys: Path = ()
    while (target := bare(target)) and target.type in ("member_expression", "subscript_expression"):
        key = text(field(target, "property"))
        keys = keys if key in _BOXES else (key, *keys) if key else ()
        target = field(target, "object")
    return target if target and target.type in (*_NAMES, "this") else None, keys


def is_exported(declaration: Node) -> bool:
    return any(one.type == "export_statement" for one in islice(ancestors(declaration), 2))


def may_keep(function: str) -> bool:
    """By its name, whether a function stores what it is given. The browser's own keep nothing to render."""
    return _SETTER.fullmatch(function) is not None


def is_incidental(path: Path, callee: str) -> bool:
    """Whether the value is only in an option, such as `onSuccess` or `queryKey`, and so not in the result."""
    if CALL in path[1:]:
        return not _GIVES_DATA.fullmatch(path[path.index(CALL, 1) - 1])
    if not path or path[0] == CALL or not _MAKES_AN_OBJECT.fullmatch(callee):
        return False
    return not (_HOLDS_DATA.fullmatch(path[0]) or _GIVES_DATA.fullmatch(path[0]))
