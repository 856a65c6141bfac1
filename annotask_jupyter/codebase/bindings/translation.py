"""Rewrites Vue's and Svelte's markup as TypeScript with the same scopes, so that one analysis serves all.

An expression that an element shows becomes a statement with a label, `_7: (user.name);`, where 7 is its
place among the sinks. The program is parsed and never run.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from annotask_jupyter.codebase.bindings import directives, tags
from annotask_jupyter.codebase.bindings.directives import Block, Loop
from annotask_jupyter.codebase.bindings.tags import Element, Template
from annotask_jupyter.codebase.facts.source import parse

FEEDS_CHILDREN = re.compile(r"data|dataSource|items|list|rows|options|each|resolve|value")
"""Props whose items a component is taken to hand back to the markup inside it."""
TEXT, SPREAD, TAG = "<text>", "", "<tag>"
_NOT_ON_THE_PAGE = re.compile(r"template|svelte:(?!element|component|self).*")
_AWAIT = re.compile(r"(.*?)(?:\s(then|catch)\b(.*))?", re.DOTALL)


class Sink(NamedTuple):
    """Where an element takes a value."""

    line: int
    tag: str
    prop: str
    expression: str


class Program:
    def __init__(self, template: Template) -> None:
        self.template = template
        self.sinks: list[Sink] = []
        self._statements: list[tuple[int, str]] = []

    def add(self, offset: int, statement: str) -> None:
        """One that ends in a brace opens a scope."""
        self._statements.append((offset, statement))

    def show(self, offset: int, element: Element, prop: str, expression: str) -> None:
        if prop == TEXT:
            element = next(one for one in element.and_outer() if not _NOT_ON_THE_PAGE.fullmatch(one.tag))
        line = self.template.line_at(element.start if element.tag else offset)
        self.add(offset, f"_{len(self.sinks)}: ({expression}\n);")
        self.sinks.append(Sink(line, element.tag, prop, expression))

    def show_tag(self, element: Element) -> None:
        if element.tag[0].isupper() or "." in element.tag:
            self.show(element.start, element, TAG, element.tag)

    def repeat(self, offset: int, loop: Loop) -> None:
        self.add(offset, f"for (const {loop.alias or '_'} of ({loop.iterable})) {{")
        if loop.counter:
            self.add(offset, f"let {loop.counter};")

    def parse(self) -> tuple[Node, bool]:
        """The tree, and whether it is whole. A statement with a syntax error costs only itself."""
        statements = [statement for _, statement in sorted(self._statements, key=lambda one: one[0])]
        root = _parse(statements)
        return (_parse([*map(_checked, statements)]), False) if root.has_error else (root, True)


def _parse(statements: list[str]) -> Node:
    return parse("typescript", "\n".join(["{", *statements, "}"]).encode())


def _checked(statement: str) -> str:
    opens = statement.endswith("{")
    return "{" * opens if statement != "}" and _parse([statement, "}" * opens]).has_error else statement


def _vue_element(program: Program, element: Element) -> None:
    if loop := directives.vue_loop(element):
        if element.tag != "template":
            program.show(element.start, element, TEXT, loop.iterable)
        program.repeat(element.start, loop)
        program.add(max(element.end - 1, element.start), "}")
    program.show_tag(element)
    for attribute in element.attributes:
        if prop := directives.vue_prop(attribute):
            program.show(element.start, element, *prop)
        elif attribute.name in ("v-text", "v-html"):
            program.show(element.start, element, TEXT, attribute.value)


def _vue_slot(program: Program, element: Element) -> None:
    names = (one.value for one in element.attributes if one.name.startswith(("#", "v-slot", "slot-scope")))
    if pattern := next(names, None):
        owner = element.parent if element.tag == "template" and element.parent else element
        props = filter(None, map(directives.vue_prop, owner.attributes))
        fed = (value for name, value in props if FEEDS_CHILDREN.fullmatch(directives.camel(name)))
        program.add(element.start, f"for (const {pattern} of ({next(fed, 'null')})) {{")
        program.add(max(element.end - 1, element.start), "}")


def of_vue(code: str) -> Program:
    program = Program(template := tags.of_vue(code))
    verbatim: set[Element] = set()
    for element in (template.root, *template.elements):
        if element.parent in verbatim or element.value("v-pre") is not None:
            verbatim.add(element)
            continue
        if element.tag:
            _vue_element(program, element)
            _vue_slot(program, element)
        for piece in template.content(element):
            if piece.is_code:
                program.show(piece.start, element, TEXT, directives.vue_expression(piece))
    return program


def _awaited(block: Block) -> tuple[str, str | None, str]:
    found = _AWAIT.fullmatch(block.rest)
    return (found[1], found[2], found[3] or "") if found else ("", None, "")


def _svelte_scopes(program: Program) -> Iterator[tuple[int, Loop]]:
    """Adds the blocks, and gives the loops."""
    opened: list[Block] = []
    for block in directives.svelte_blocks(program.template):
        at, word, pattern = block.start, block.word, block.rest
        if block.sign in ":/" and opened:
            program.add(at, "}")
        if block.sign == "/":
            del opened[-1:]
        elif block.sign == "@":
            program.add(at, f"const {block.rest};" if word == "const" else "")
        elif block.sign == "#" or opened:
            opened += [block] * (block.sign == "#")
            if word == "each":
                program.repeat(at, loop := directives.svelte_loop(block))
                yield at, loop
                continue
            program.add(at, f"function {block.rest} {{" if word == "snippet" else "{")
            promise, branch, names = _awaited(opened[-1])
            if word != "await":
                branch, names = word, pattern
            if branch in ("then", "catch") and names.strip():
                program.add(at, f"const {names} = ({promise if branch == 'then' else 'null'});")


def of_svelte(code: str) -> Program:
    program = Program(template := tags.of_svelte(code))
    starts = [element.start for element in template.elements]
    for at, loop in _svelte_scopes(program):
        if (index := bisect(starts, at)) < len(starts) and code.find("{/each", at, starts[index]) < 0:
            program.show(at - 1, template.elements[index], TEXT, loop.iterable)
    for element in (template.root, *template.elements):
        if element.tag:
            program.show_tag(element)
        props = dict(filter(None, map(directives.svelte_prop, element.attributes)))
        for name, expressions in props.items():
            for expression in expressions:
                program.show(element.start, element, name, expression)
        if lets := [one for one in element.attributes if one.name.startswith("let:")]:
            names = ", ".join(one.value[1:-1] or one.name[4:] for one in lets)
            fed = (values[0] for name, values in props.items() if values and FEEDS_CHILDREN.fullmatch(name))
            program.add(element.start, f"for (const [{names}] of ({next(fed, 'null')})) {{")
            program.add(max(element.end - 1, element.start), "}")
        for piece in template.content(element):
            if piece.is_code and (shown := directives.svelte_expression(piece)):
                program.show(piece.start, element, TEXT, shown)
    return program
