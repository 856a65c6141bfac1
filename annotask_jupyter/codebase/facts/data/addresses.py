"""Turns the expression of an address into text.

A part that is known only at run time becomes `{name}`. One that another file may know becomes `{@name}`.
"""

import re

from tree_sitter import Node

from annotask_jupyter.codebase.facts.data.file import NAME, File, arguments, bare, member
from annotask_jupyter.codebase.facts.source import field, text

LOOKS_LIKE_ONE = re.compile(r"(?:\{[^{}]*\})*(?:/(?![/*\s])|https?://|wss?://|(?:api|v\d)/)\S*")
_BASE_KEYS = ("baseURL", "baseUrl", "prefixUrl")
_MOST_STEPS, _LONGEST = 60, 500


class Reader:
    """For one address: it gives up after a fixed number of steps, so constants cannot multiply."""

    def __init__(self, file: File) -> None:
        self._file, self._steps = file, _MOST_STEPS

    def read(self, node: Node | None) -> str:
        self._steps -= 1
        if not (node := bare(node)) or self._steps < 0:
            return "{value}"
        found = self._known(node)
        return (_placeholder(node) if found is None else found)[:_LONGEST]

    def _known(self, node: Node) -> str | None:
        match node.type:
            case "string":
                return text(node)[1:-1]
            case "template_string":
                return "".join(
                    self.read(part.named_child(0)) if part.type == "template_substitution" else text(part)
                    for part in node.named_children
                )
            case "binary_expression":
                left, right = self.read(field(node, "left")), self.read(field(node, "right"))
                if text(field(node, "operator")) == "+":
                    return left + right
                return next((one for one in (left, right) if LOOKS_LIKE_ONE.match(one)), left)
            case "ternary_expression":
                options = [self.read(field(node, name)) for name in ("consequence", "alternative")]
                if any(one.startswith("?") for one in options):
                    return "?"
                return next((one for one in options if LOOKS_LIKE_ONE.match(one)), None)
            case "arrow_function":
                return self.read(field(node, "body"))
            case "new_expression" | "call_expression":
                return self._called(node)
            case "identifier" | "shorthand_property_identifier" | "member_expression":
                return self._named(node)
        return None

    def _called(self, call: Node) -> str | None:
        callee, given = field(call, "constructor") or field(call, "function"), arguments(call)
        if text(callee) in ("URL", "Request", "String", "encodeURI", "computed") and given:
            path = self.read(given[0])
            is_relative = text(callee) == "URL" and len(given) > 1 and not path.startswith(("/", "http", "{"))
            return f"{self.read(given[1]).rstrip('/')}/{path}" if is_relative else path
        if text(field(callee, "property")) in ("toString", "replace", "trim"):
            return self.read(field(callee, "object"))
        if callee and callee.type in ("identifier", "member_expression"):
            return self._named(callee) if text(callee) not in self._file.imported else None
        return None

    def _named(self, node: Node) -> str | None:
        if text(field(node, "property")) in ("href", "value"):
            return self.read(field(node, "object"))
        if value := self._value(node):
            found = self.read(value)
            # A variable that starts out empty or as a word is mostly given another value later.
            is_constant = "/" in found or "?" in found or text(node).isupper()
            return found if is_constant else None
        return f"{{@{text(node)}}}" if self._is_imported(text(node)) else None

    def _is_imported(self, dotted: str) -> bool:
        return dotted.partition(".")[0] in self._file.imported and all(map(NAME.fullmatch, dotted.split(".")))

    def _value(self, node: Node | None) -> Node | None:
        if node and node.type == "member_expression":
            return member(self._value(field(node, "object")), text(field(node, "property")))
        return self._file.value_of(node) if node and node.type.endswith("identifier") else None

    def base_of(self, client: Node | None) -> str:
        """The base URL of a client such as `axios.create({ baseURL })`."""
        if client and client.type == "identifier":
            if text(client) in self._file.imported:
                return f"{{@{text(client)}}}"
            client = self._file.value_of(client)
        given = arguments(client) if client else []
        base = next(filter(None, (member(one, *_BASE_KEYS) for one in given)), None)
        return self.read(base) if base else ""


def _placeholder(node: Node) -> str:
    while node.type == "call_expression" and (given := arguments(node)):
        node = given[0]
    names = [one for one in NAME.findall(text(node)[:200]) if one not in ("value", "toString")]
    return f"{{{names[-1] if names else 'value'}}}"
