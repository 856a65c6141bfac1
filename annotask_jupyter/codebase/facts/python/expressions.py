"""Expressions as plain data, so that a query can work them out across files."""

import re
from typing import Any

from tree_sitter import Node

from annotask_jupyter.codebase.facts.python.outline import Outline, Place, dotted
from annotask_jupyter.codebase.facts.source import field, text
from annotask_jupyter.core.redaction import redact_source

Expression = Any
"""A string, `("name", dotted)`, `("join", parts)`, `("list", items)`,
`("call", dotted, arguments, keywords, line)`, or None for anything else.

A name ends in `"bound"` if it has its value from the run, whatever the module leaves under that name.
"""

_ESCAPE = re.compile(r"\\(\r?\n|[\\'\"nt])")
_ESCAPED = {"\n": "", "\r\n": "", "n": "\n", "t": "\t"}
_SLOT = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[sd]")
_SECRET_NAME = re.compile(
    r"(?:secret|token|passw|pwd|credential|(?<![a-z])(?:pass|pw|auth)(?![a-z])|key$)(?!.*(?:url|path|prefix))",
    re.IGNORECASE,
)
_WRAPPERS = ("str", "Path", "text", "dedent", "SQL", "URL", "abspath", "expanduser")
_MAX_DEPTH, _MAX_TEXT = 60, 2000


def arguments(call: Node) -> tuple[list[Node], dict[str, Node]]:
    given = [one for one in call.children[-1].named_children if one.type != "comment"]
    keywords = {text(one.children[0]): one.children[-1] for one in given if one.type == "keyword_argument"}
    return [one for one in given if one.type not in ("keyword_argument", "dictionary_splat")], keywords


def argument(call: Node, position: int, *names: str) -> Node | None:
    given, keywords = arguments(call)
    named = next((keywords[name] for name in names if name in keywords), None)
    return named or (given[position] if position < len(given) else None)


def last_name(call: Node) -> str:
    callee = field(call, "function")
    return text(field(callee, "attribute")) or dotted(callee)


def spelled(value: Expression) -> str:
    """Its text, with braces around what is only known when it runs."""
    if isinstance(value, str):
        return value
    if value and value[0] == "join":
        return "".join(map(spelled, value[1]))
    return f"{{{value[1].rpartition('.')[2]}}}" if value and value[0] == "name" else "{}"


def _joined(parts: list[Expression]) -> Expression:
    if all(isinstance(part, str) for part in parts):
        return "".join(parts)[:_MAX_TEXT]
    return parts[0] if len(parts) == 1 else ("join", parts)


class Reader:
    """Reads one expression, putting in the texts and lists that the file's own names stand for."""

    def __init__(self, outline: Outline, budget: int = 200) -> None:
        self._outline, self._budget, self._depth = outline, budget, 0

    def read(self, node: Node | None, at: Place) -> Expression:
        self._budget -= 1
        if not node or self._budget < 0 or self._depth > _MAX_DEPTH:
            return None
        self._depth += 1
        value = self._read(node, at)
        self._depth -= 1
        return value

    def value_of(self, name: str, at: Place) -> Expression:
        added: list[Expression] = []
        while self._budget >= 0 and (binding := self._outline.binding(name, at)):
            if binding.how in ("item", ":") or _SECRET_NAME.search(name):
                break
            at = binding.place._replace(byte=binding.value.start_byte)
            value = self.read(binding.value, at)
            added.append(("list", [value]) if binding.how == "append" else value)
            if binding.how == "=":
                return _joined(added[::-1])
        return _joined([None, *added[::-1]])

    def _all(self, nodes: list[Node], at: Place) -> list[Expression]:
        return [self.read(one, at) for one in nodes[: max(self._budget, 1)] if one.type != "comment"]

    def _read(self, node: Node, at: Place) -> Expression:
        kind = node.type
        if kind == "string":
            return self._string(node, at)
        if kind == "true":
            return "name", "True"
        if kind in ("identifier", "attribute") and (name := dotted(node)):
            return self._name(name, at)
        if kind in ("concatenated_string", "parenthesized_expression", "list_splat"):
            return _joined(self._all(node.named_children, at))
        if kind in ("list", "tuple", "set"):
            return "list", self._all(node.named_children, at)
        if kind == "binary_operator":
            left, right = self.read(field(node, "left"), at), self.read(field(node, "right"), at)
            operator = text(field(node, "operator"))
            if operator == "%" and isinstance(left, str):
                return self._filled(left, right[1] if right and right[0] == "list" else [right], {})
            return {"+": _joined([left, right]), "/": _joined([left, "/", right])}.get(operator)
        return self._call(node, at) if kind == "call" else None

    def _name(self, name: str, at: Place) -> Expression:
        value = self.value_of(name, at)
        if isinstance(value, str) or (value and value[0] != "call"):
            return value
        head = self._outline.binding(name.partition(".")[0], at)
        if head and head.how == ":":
            # An address that is a parameter's default is seldom overridden.
            default = self.read(
                field(head.value, "value") or field(head.value.parent, "value"), head.place._replace(scope="")
            )
            if isinstance(default, str) and "://" in default and "." not in name:
                return default
        return ("name", name, "bound") if head and (head.place.scope or "." not in name) else ("name", name)

    def _string(self, node: Node, at: Place) -> Expression:
        is_raw = "r" in text(node.children[0]).lower()
        parts = []
        for part in node.children[1:-1]:
            if part.type == "interpolation":
                parts.append(self.read(field(part, "expression"), at))
            else:
                written = text(part)[: 2 * _MAX_TEXT]
                parts.append(written if is_raw else _ESCAPE.sub(lambda m: _ESCAPED.get(m[1], m[1]), written))
        # Facts are kept on disk.
        return _joined([redact_source(part) if isinstance(part, str) else part for part in parts])

    def _filled(self, pattern: str, given: list[Expression], named: dict[str, Expression]) -> Expression:
        values = iter(given)
        first, *rest = _SLOT.split(pattern)
        parts = [first]
        for slot, after in zip(_SLOT.findall(pattern), rest, strict=True):
            parts += [named.get(slot[1:-1]) or next(values, None), after]
        return _joined(parts)

    def _call(self, node: Node, at: Place) -> Expression:
        callee, last = field(node, "function"), last_name(node)
        name = dotted(callee)
        positional, keywords = arguments(node)
        given = self._all(positional, at)
        named = {key: self.read(one, at) for key, one in keywords.items() if not _SECRET_NAME.search(key)}
        if last in _WRAPPERS and len(given) == 1:
            return given[0]
        if name.endswith(("getenv", "environ.get")):
            if _SECRET_NAME.search(spelled(given[0]) if given else ""):
                return None
            return given[1] if len(given) > 1 else named.get("default")
        if self._outline.full_name(name) == "os.path.join":
            return _joined([piece for part in given for piece in ("/", part)][1:])
        if last == "format" and isinstance(pattern := self.read(field(callee, "object"), at), str):
            return self._filled(pattern, given, named)
        return "call", name, given, named, node.start_point.row + 1
