"""The components that a plain module defines: functions and classes with JSX, and wrapped ones."""

import re

from tree_sitter import Node

from annotask_jupyter.codebase.facts.components import elements, vue
from annotask_jupyter.codebase.facts.components.parts import (
    FUNCTIONS,
    Defined,
    bare,
    destructured,
    entries,
    first,
    inside,
    runtime_props,
    value_text,
)
from annotask_jupyter.codebase.facts.jsdoc import doc_before
from annotask_jupyter.codebase.facts.source import VARIABLES, Source, text
from annotask_jupyter.codebase.facts.types import shape_of

_CLASSES = ("class_declaration", "abstract_class_declaration", "class")
_MAY_BE_COMPONENT = ("call_expression", "member_expression", "identifier", *FUNCTIONS)
_RENDERS = (b"</", b"/>", b"React.createElement(", b"createPortal(")
_TYPED = re.compile(r":\s*(?:\w+\.)?(?:FC|VFC|FunctionComponent|(?:Parent|Void|Flow|Functional)?Component)\b")
_WRAPPER = re.compile(r"(?:\w+\.)?(?:forwardRef|memo|observer|component\$|styled\b.*)", re.DOTALL)
_PARENT = re.compile(r"extends\s+(?:\w+\.)?(?:Pure)?Component\b")


class Module:
    def __init__(self, source: Source, file_name: str) -> None:
        self.defined: dict[str, Defined] = {}
        self.exports: dict[str, str] = {}
        """Local names, by exported name."""
        self._source, self._file_name = source, file_name
        self._framework = "solid" if b"solid-js" in source.data else "react"
        for statement in source.scripts[0].root.named_children:
            if (kind := statement.type) == "export_statement":
                self._export(statement)
            elif kind == "expression_statement":
                self._assignment(statement.named_children[0])
            elif kind != "import_statement":
                self._declaration(statement)

    def _export(self, statement: Node) -> None:
        field = statement.child_by_field_name
        if declaration := field("declaration"):
            is_default = any(child.type == "default" for child in statement.children)
            for name in self._declaration(declaration):
                self.exports["default" if is_default else name] = name
        elif value := bare(field("value")):
            inner: Node | None = value
            while inner and inner.type == "call_expression":
                inner = bare(first(inner, "arguments"))
            if inner and inner.type == "identifier":
                self.exports["default"] = text(inner)
            else:
                name = text(inner and inner.child_by_field_name("name")) or self._file_name
                self.exports["default"] = name
                self._define(name, value, statement)
        elif not field("source"):
            for one in inside(statement.named_children[0] if statement.named_child_count else None):
                name = text(one.child_by_field_name("name"))
                self.exports[text(one.child_by_field_name("alias")) or name] = name

    def _declaration(self, node: Node) -> list[str]:
        if node.type in VARIABLES:
            named = [(one, one.child_by_field_name("value")) for one in node.named_children]
        elif node.type == "function_declaration" or node.type in _CLASSES:
            named = [(node, node)]
        else:
            return []
        names = []
        for holder, value in named:
            name = text(holder.child_by_field_name("name"))
            if name[:1].isupper() and "_" not in name and (value := bare(value)):
                self._define(name, value, holder)
                names.append(name)
        return names

    def _assignment(self, node: Node) -> None:
        if node.type != "assignment_expression" or not (value := bare(node.child_by_field_name("right"))):
            return
        owner, _, key = text(node.child_by_field_name("left")).partition(".")
        if not (defined := self.defined.get(owner)):
            return
        if key[:1].isupper() and value.type == "identifier":
            self.exports[f"{owner}.{key}"] = text(value)
        elif key[:1].isupper():
            self._define(f"{owner}.{key}", value, node.parent or node)
        else:
            _read_static(defined, key, value)

    def _define(self, name: str, value: Node, holder: Node) -> None:
        found: Defined = {"name": name, "framework": self._framework, "props": [], "defaults": {}}
        if value.type in _CLASSES:
            if not self._read_class(value, found):
                return
        elif options := vue.options_of(value):
            vue.read_options(options, found)
        elif value.type in _MAY_BE_COMPONENT:
            self._read_function(value, holder, found)
        else:
            return
        doc = doc_before(holder)
        found["description"], found["deprecated"] = doc.description, doc.deprecated
        found["line"], found["endLine"] = holder.start_point[0] + 1, holder.end_point[0] + 1
        self.defined[name] = found

    def _read_class(self, node: Node, found: Defined) -> bool:
        heritage = next((child for child in node.children if child.type == "class_heritage"), None)
        if heritage is None or not _PARENT.match(text(heritage)):
            return heritage is not None and elements.read_class(self._source, node, found)
        found["props"].append(shape_of(first(heritage.named_children[0], "type_arguments")))
        for one in inside(node.child_by_field_name("body")):
            if value := one.child_by_field_name("value"):
                _read_static(found, elements.name_of(one), value)
        return True

    def _read_function(self, value: Node, holder: Node, found: Defined) -> None:
        annotation = holder.child_by_field_name("type")
        if is_sure := bool(annotation and _TYPED.match(text(annotation))):
            found["props"] += [shape_of(first(one, "type_arguments")) for one in inside(annotation)]
        inner: Node | None = value
        while inner and inner.type == "call_expression":
            callee = text(inner.child_by_field_name("function"))
            if _WRAPPER.fullmatch(callee):
                is_sure, place = True, callee.endswith("forwardRef")
                given = inside(inner.child_by_field_name("type_arguments"))[place : place + 1]
                found["props"] += map(shape_of, given)
            arguments = inside(inner.child_by_field_name("arguments"))
            if callee == "Object.assign" and len(arguments) > 1:
                parts = entries(arguments[1]).items()
                self.exports |= {f"{found['name']}.{key}": text(part)[:80] for key, part in parts}
            functions = (one for one in arguments if one.type in FUNCTIONS)
            inner = bare(next(functions, arguments[0] if arguments else None))
        if inner and inner.type in FUNCTIONS:
            is_sure = is_sure or any(self._source.data.find(sign, *inner.byte_range) > 0 for sign in _RENDERS)
            _read_parameter(inner, found)
        elif inner and inner.type == "identifier":
            found["wraps"] = text(inner)
        if not is_sure or (found["name"].isupper() and len(found["name"]) > 4):
            found["unsure"] = True


def _read_parameter(function: Node, found: Defined) -> None:
    if not (parameter := first(function, "parameters")):
        return
    field = parameter.child_by_field_name
    found["props"].append(shape_of(field("type")))
    pattern = field("pattern") or field("left") or parameter
    found["defaults"] = destructured(pattern)
    for statement in inside(function.child_by_field_name("body"))[:3] if pattern.type == "identifier" else ():
        if statement.type in VARIABLES and (declarator := statement.named_children[0]):
            value = declarator.child_by_field_name("value")
            if text(value) == text(pattern):
                found["defaults"] |= destructured(declarator.child_by_field_name("name"))
            elif value and text(value).startswith("mergeProps("):
                _read_static(found, "defaultProps", first(value, "arguments"))


def _read_static(found: Defined, key: str, value: Node | None) -> None:
    if key == "propTypes":
        found["props"].append(runtime_props(value))
    elif key == "defaultProps":
        found["defaults"] |= {name: value_text(default) for name, default in entries(value).items()}
