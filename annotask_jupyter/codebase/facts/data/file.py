"""Goes from a place in a file's bytes to its syntax, without walking the tree."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import count

from tree_sitter import Node

from annotask_jupyter.codebase.facts import imports
from annotask_jupyter.codebase.facts.source import Source, field, text

FUNCTIONS = frozenset(
    (
        *("arrow_function", "function_expression", "function_declaration", "method_definition"),
        "generator_function_declaration",
    )
)
WORD = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$" + bytes(range(128, 256)))
NAME = re.compile(r"(?!\d)[\w$]+")
_WRAPPERS = frozenset(
    (
        *("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"),
        "await_expression",
    )
)
_DECLARED = re.compile(rb"(?:const|let|var)\s+([\w$\x80-\xff]+)")
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)|\{#\s.*?(?:#\}|\Z)|<style[\s>].*?(?:</style>|\Z)", re.DOTALL)
_DIRECTIVE = re.compile(rb"""\s(?:[:@#]|v-)[\w:.-]*="[^"]*\Z""")
_DEFAULT = re.compile(
    rb"export default (?:(?:async )?function (?=\w)|class |new |(?=[\w$]++\s*+(?![(.<=])))([\w$]+)"
)
_ANY_WORD = re.compile(rb"[\w$\x80-\xff]+")
_BRACE = re.compile(rb"[{}]")
_DEEPEST, _CHECKED_EVERY, _MANY_NAMES = 300, 32, 100
_LOOK_BACK, _MOST_DECLARATIONS, _MOST_DEPTH = 1000, 8, 100


def bare(node: Node | None) -> Node | None:
    """Without the brackets, casts and `await` around it."""
    while node and node.type in _WRAPPERS:
        node = next((child for child in node.named_children if child.type != "comment"), None)
    return node


def ancestors(node: Node) -> Iterator[Node]:
    """The nearest first."""
    for _ in range(_MOST_DEPTH):
        if not (parent := node.parent):
            return
        yield (node := parent)


def arguments(call: Node) -> list[Node]:
    listed = field(call, "arguments")
    found = listed.named_children if listed and listed.type == "arguments" else []
    return [bare(one) or one for one in found if one.type != "comment"]


def member(node: Node | None, *keys: str) -> Node | None:
    """The value of the first of the keys that an object literal has."""
    for one in node.named_children if node and node.type == "object" else ():
        if one.type == "shorthand_property_identifier" and text(one) in keys:
            return one
        if one.type == "pair" and text(field(one, "key")).strip("'\"") in keys:
            return bare(field(one, "value"))
    return None


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def lines_of(node: Node) -> dict[str, int]:
    return {"line": line_of(node), "end_line": node.end_point[0] + 1}


def _check_depth(root: Node, node: Node) -> None:
    """Each step to a parent starts from the root, so a very deep tree would take minutes."""
    outer: Node | None = root
    for _ in range(_DEEPEST):
        if not outer or outer == node:
            return
        outer = outer.child_with_descendant(node)
    raise RecursionError


class File:
    def __init__(self, source: Source) -> None:
        self.source, self.data = source, source.data
        self._lookups = count(1)
        self.roots = [script.root for script in source.scripts]
        self.is_module = source.suffix.endswith(("js", "jsx", "ts", "tsx"))
        found = source.facts.get("imports") or imports.extract(source)
        self.imported = found["names"] if found else {}
        self.exported = set(found["own"]) if found else set()
        default = _DEFAULT.match(self.data, self.data.rfind(b"export default"))
        self.default = default[1].decode() if default else source.path.rpartition("/")[2].partition(".")[0]
        """The name of its default export, or else its own."""

    def node(self, start: int, end: int) -> Node | None:
        """None in markup."""
        for root in self.roots:
            if self.is_module or root.start_byte <= start < root.end_byte:
                found = root.descendant_for_byte_range(start, end)
                if found and next(self._lookups) % _CHECKED_EVERY == 0:
                    _check_depth(root, found)
                return found
        return None

    @cached_property
    def _first_code(self) -> int:
        """Where a module's leading imports end."""
        for statement in self.roots[0].children if self.is_module else ():
            if statement.type not in ("import_statement", "comment"):
                return statement.start_byte
        return 0

    def places(self, word: bytes) -> Iterator[int]:
        """Where a name stands by itself, or with the `$` that reads a Svelte store."""
        data, size, at = self.data, len(word), self._first_code - 1
        while (at := data.find(word, at + 1)) >= 0:
            if at + size < len(data) and data[at + size] in WORD:
                continue
            if not at or data[at - 1] not in WORD or (data[at - 1] == ord("$") and not self.is_module):
                yield at

    def places_of(self, names: Collection[str]) -> Iterator[tuple[str, int]]:
        """A generated client has thousands of names, and is read once instead of once for each."""
        if len(names) < _MANY_NAMES or not self.is_module:
            return ((name, at) for name in names for at in self.places(name.encode()))
        wanted = {name.encode(): name for name in names}
        words = _ANY_WORD.finditer(self.data, self._first_code)
        return ((wanted[word[0]], word.start()) for word in words if word[0] in wanted)

    @cached_property
    def _newlines(self) -> list[int]:
        return [found.start() for found in re.finditer(b"\n", self.data)]

    def line_at(self, offset: int) -> int:
        return bisect(self._newlines, offset) + 1

    @cached_property
    def _comment_edges(self) -> list[int]:
        return [edge for found in _COMMENT.finditer(self.data) for edge in found.span()]

    def is_commented(self, offset: int) -> bool:
        """For a place in markup."""
        return bisect(self._comment_edges, offset) % 2 == 1

    def is_expression(self, offset: int) -> bool:
        """Whether a place in markup is code, and not text."""
        before, depth = self.data[max(0, offset - _LOOK_BACK) : offset], 0
        if self.is_commented(offset):
            return False
        for brace in reversed(_BRACE.findall(before)):
            if (depth := depth + (1 if brace == b"}" else -1)) < 0:
                return True
        return self.source.suffix == ".vue" and _DIRECTIVE.search(before) is not None

    @cached_property
    def _declared(self) -> dict[bytes, list[int]]:
        found: dict[bytes, list[int]] = {}
        for one in _DECLARED.finditer(self.data):
            found.setdefault(one[1], []).append(one.start(1))
        return found

    def value_of(self, name: Node) -> Node | None:
        """What a variable is declared as, in the scope that holds `name`."""
        word = name.text or b""
        places = self._declared.get(word, [])
        before = bisect(places, name.start_byte)
        nearest = places[max(0, before - _MOST_DECLARATIONS) : before][::-1]
        for at in (*nearest, *places[:1], *places[-1:]):
            found = self.node(at, at + len(word))
            declarator = found.parent if found else None
            if not declarator or declarator.type != "variable_declarator":
                continue
            scope = next(
                one for one in ancestors(declarator) if not one.type.endswith(("declaration", "t_statement"))
            )
            if scope.type == "program" or scope.start_byte <= name.start_byte < scope.end_byte:
                return None if _is_parameter(name, scope) else bare(field(declarator, "value"))
        return None


def _is_parameter(name: Node, scope: Node) -> bool:
    for outer in ancestors(name):
        if outer == scope:
            break
        listed = (
            (field(outer, "parameters") or field(outer, "parameter")) if outer.type in FUNCTIONS else None
        )
        if text(name) in NAME.findall(text(listed)):
            return True
    return False


def bound_names(target: Node | None) -> list[str]:
    """The variables of a pattern, or the one that `users.value` belongs to."""
    written = text(target)
    if written[:1] in "{[":
        return re.findall(r"(?<![\w$])(?!\d)[\w$]++(?!\s*:)", re.sub(r"=[^,]*", "", written))
    return NAME.findall(written.removeprefix("this."))[:1]


def receivers(node: Node) -> list[str]:
    """The variables that are given the value of an expression."""
    place = None
    for outer in ancestors(node):
        # As in `const [a, b] = await Promise.all([…])`.
        if outer.type == "array" and outer.child_count < _MOST_DEPTH:
            place = sum(one.type == "," and one.start_byte < node.start_byte for one in outer.children)
        if outer.type in ("variable_declarator", "assignment_expression"):
            target = field(outer, "name") or field(outer, "left")
            if target and target.type == "array_pattern" and place is not None:
                target = target.named_child(place) if place < target.named_child_count else None
            return bound_names(target)
        # A function that is handed to a call, as to `useQuery`, gives that call its data.
        is_passed = outer.parent is not None and outer.parent.type in ("arguments", "pair")
        if outer.type == "expression_statement" or (outer.type in FUNCTIONS and not is_passed):
            break
    return []
