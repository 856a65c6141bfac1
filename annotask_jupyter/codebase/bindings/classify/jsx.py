"""Classifies an element of JSX."""

from tree_sitter import Node

from annotask_jupyter.codebase.bindings import syntax
from annotask_jupyter.codebase.bindings.classify import verdicts
from annotask_jupyter.codebase.bindings.classify.verdicts import NoElement, Verdict, Words
from annotask_jupyter.codebase.bindings.directives import Loop
from annotask_jupyter.codebase.facts.data.file import FUNCTIONS, ancestors, line_of
from annotask_jupyter.codebase.facts.source import Source, field, text
from annotask_jupyter.core.jsonio import Json

_REPEATS = ("map", "flatMap", "forEach", "from")


def _name(tag: Node) -> str:
    return text(field(tag, "name"))


def _prop(node: Node) -> Json:
    if node.type != "jsx_attribute":
        return verdicts.spread(text(node)[1:-1].strip().removeprefix("..."))
    name, *values = syntax.parts(node)
    if not values:
        return verdicts.literal(text(name), "true")
    if values[0].type == "string":
        return verdicts.literal(text(name), text(values[0])[1:-1])
    value = (
        next(iter(syntax.parts(values[0])), values[0]) if values[0].type == "jsx_expression" else values[0]
    )
    return verdicts.coded(text(name), text(value), verdicts.is_constant(value))


def _words(tag: Node, data: bytes) -> list[Words]:
    found, position = [], tag.end_byte
    for child in syntax.parts(tag.parent)[1:] if tag.type == "jsx_opening_element" else ():
        if child.type in ("jsx_text", "html_character_reference"):
            continue
        found.append(Words(data[position : child.start_byte].decode(), True))
        position = child.end_byte
        for inner in syntax.parts(child) if child.type == "jsx_expression" else ():
            if verdicts.is_constant(inner):
                found.append(Words(text(inner).strip("'\"`"), True))
            elif not syntax.is_markup(inner) and inner.type not in FUNCTIONS:
                found.append(Words(text(child), False))
    return found


def _repeated_over(function: Node) -> str:
    holder, outer = [*ancestors(function), function][:2]
    if holder.type == "arguments" and (name := syntax.callee_name(outer)) in _REPEATS:
        return text(syntax.parts(holder)[0] if name == "from" else field(field(outer, "function"), "object"))
    # Solid's `<For each={…}>`.
    each = (one for one in syntax.parts(syntax.opening_tag(outer)) if text(one).startswith("each={"))
    return text(next(each, None))[len("each={") : -1] if holder.type == "jsx_expression" else ""


def _loop(tag: Node) -> Loop | None:
    for outer in ancestors(tag):
        if outer.type == "for_in_statement":
            return Loop(text(field(outer, "right")), text(field(outer, "left")))
        if outer.type in ("for_statement", "while_statement"):
            return Loop(text(field(outer, "condition")).removesuffix(";"))
        if outer.type in FUNCTIONS and (iterable := _repeated_over(outer)):
            first = next(iter(syntax.parameters(outer)), None)
            return Loop(iterable, text(field(first, "pattern") or first))
    return None


def classify(source: Source, line: int, name: str | None) -> Verdict:
    around = syntax.on_line([script.root for script in source.scripts], line)
    tags = [
        tag for node in around if node.type != "jsx_opening_element" and (tag := syntax.opening_tag(node))
    ]
    tags = [tag for tag in tags if _name(tag)]
    starting = sorted((tag for tag in tags if line_of(tag) == line), key=lambda tag: tag.start_byte)
    options = starting or tags[-1:]
    if not (tag := next((one for one in options if name in (None, _name(one))), None)):
        raise NoElement(line, name, map(_name, options))
    props = [_prop(one) for one in tag.named_children if one.type in ("jsx_attribute", "jsx_expression")]
    return Verdict(_name(tag), props, verdicts.text_of(_words(tag, source.data)), _loop(tag))
