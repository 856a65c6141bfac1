"""One JavaScript, Vue or Svelte file: its scopes, its variables, and where its elements take values."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from annotask_jupyter.codebase.bindings import syntax, translation
from annotask_jupyter.codebase.bindings.translation import SPREAD, TEXT, Sink
from annotask_jupyter.codebase.facts.data.file import FUNCTIONS, ancestors, line_of
from annotask_jupyter.codebase.facts.source import Source, field, text

ANALYZERS = {".vue": "vue-sfc", ".svelte": "svelte"}
_RUNE = re.compile(r"\$(?:\$.*|props|state|derived|effect|bindable)?")
_BLOCKS = ("statement_block", "for_statement", "switch_body")
_SCOPES = frozenset((*FUNCTIONS, *_BLOCKS, "for_in_statement", "catch_clause"))
_READS = ("identifier", "shorthand_property_identifier", "this")


class Variable(NamedTuple):
    scope: Node | None
    """None at the top of the file, which all its scripts and its markup share."""
    name: str


def _declarations(statements: list[Node]) -> Iterator[tuple[Node | None, Node]]:
    """Each name or pattern, with what declares it."""
    for outer in statements:
        statement = field(outer, "declaration") or outer
        if statement.type in ("lexical_declaration", "variable_declaration"):
            yield from ((field(one, "name"), one) for one in statement.named_children)
        elif statement.type.endswith(("function_declaration", "class_declaration")):
            yield field(statement, "name"), statement


def _is_store(node: Node) -> bool:
    value = field(node, "value") if node.type == "variable_declarator" else None
    return value is not None and syntax.callee_name(value) == "defineStore"


def jsx_sink(tag: Node, prop: str, expression: str) -> Sink:
    """A fragment is not on the page, so its place is taken by the element around it."""
    around = (syntax.opening_tag(one) for one in (tag, *ancestors(tag)))
    named = (
        one for one in around if one and text(field(one, "name")).rpartition(".")[2] not in ("", "Fragment")
    )
    tag = next(named, tag)
    return Sink(line_of(tag), text(field(tag, "name")), prop, expression)


class Document:
    def __init__(self, path: str, data: bytes) -> None:
        source = Source(path, data)
        self.path, self.suffix = path, source.suffix
        self.analyzer = ANALYZERS.get(self.suffix, "jsx")
        self.scripts = [script.root for script in source.scripts]
        self.problem = source.problem
        self.roots = [*self.scripts]
        self._sinks: list[Sink] = []
        self._declared: dict[Node | None, dict[str, Node]] = {}
        if self.suffix in ANALYZERS:
            translate = translation.of_vue if self.suffix == ".vue" else translation.of_svelte
            program = translate(source.data.decode(errors="replace"))
            root, is_whole = program.parse()
            self.roots.append(root)
            self._sinks = program.sinks
            if not is_whole:
                self.problem = "a syntax error in the markup"
            elif not program.template.elements and re.search(rb"<template[^>]*\slang=", data):
                self.problem = "a template that is not HTML"
        elif self.suffix == ".astro":
            self.problem = "Astro markup, which is not followed"

    @cached_property
    def statements(self) -> list[Node]:
        return [statement for root in self.scripts for statement in root.named_children]

    def _names(self, scope: Node | None) -> dict[str, Node]:
        if scope not in self._declared:
            found: list[tuple[Node | None, Node]]
            if scope is None or scope.type in _BLOCKS:
                statements = scope.named_children if scope else self.statements
                if scope and scope.type == "switch_body":
                    statements = [one for case in statements for one in case.named_children]
                found = list(_declarations(statements))
            elif scope.type == "for_in_statement":
                found = [(field(scope, "left"), scope)] if field(scope, "kind") else []
            else:
                found = [(one, one) for one in syntax.parameters(scope)]
            self._declared[scope] = {
                text(name): by for names, by in found for name, _ in syntax.targets(names)
            }
        return self._declared[scope]

    def variable(self, node: Node, name: str = "") -> Variable:
        """The one that a name means where it stands."""
        name, inner = name or text(node), node
        for outer in ancestors(node):
            if name == "this" and (outer.type == "class_body" or _is_store(outer)):
                return Variable(outer, name)
            # A loop's list is read outside the loop: `v-for="item in item.children"`.
            if outer.type in _SCOPES and name in self._names(outer) and inner != field(outer, "right"):
                return Variable(outer, name)
            inner = outer
        is_store = self.suffix == ".svelte" and not _RUNE.fullmatch(name) and name not in self._names(None)
        return Variable(None, name.removeprefix("$") if is_store else name)

    def declaration(self, variable: Variable) -> Node | None:
        return self._names(variable.scope).get(variable.name)

    def function(self, variable: Variable) -> Node | None:
        declared = self.declaration(variable)
        is_variable = declared is not None and declared.type == "variable_declarator"
        return syntax.function_in(field(declared, "value") if is_variable else declared)

    def reads(self, variable: Variable) -> Iterator[Node]:
        return (name for name in self.mentions(variable) if self.variable(name) == variable)

    def mentions(self, variable: Variable) -> Iterator[Node]:
        """Its name in its scope, also where an inner variable hides it."""
        word = variable.name.encode()
        for root in [variable.scope] if variable.scope else self.roots:
            data, at = root.text or b"", -1
            while (at := data.find(word, at + 1)) >= 0:
                start = root.start_byte + at
                node = root.descendant_for_byte_range(start, start + len(word))
                is_name = node and node.type in _READS and node.text in (word, b"$" + word)
                if node and is_name and not syntax.is_page_tag(node):
                    yield node

    def sink(self, holder: Node) -> Sink | None:
        """`holder` is JSX's braces, or a statement that may be one of the markup's."""
        if not (outer := holder.parent):
            return None
        if holder.type != "jsx_expression":
            label = text(field(outer, "label"))[1:]
            return self._sinks[int(label)] if label.isdecimal() and int(label) < len(self._sinks) else None
        expression = text(holder)[1:-1].strip()
        if outer.type == "jsx_attribute":
            return jsx_sink(outer.parent or outer, text(outer.named_child(0)), expression)
        return jsx_sink(outer, SPREAD if outer.type in syntax.TAGS else TEXT, expression.removeprefix("..."))
