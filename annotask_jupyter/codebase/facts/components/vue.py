"""Vue's ways to declare props, events and slots: the macros of `<script setup>`, and options."""

import re

from tree_sitter import Node

from annotask_jupyter.codebase.facts.components.parts import (
    Defined,
    bare,
    calls,
    destructured,
    entries,
    first,
    inside,
    member,
    runtime_prop,
    runtime_props,
    value_text,
)
from annotask_jupyter.codebase.facts.jsdoc import doc_before
from annotask_jupyter.codebase.facts.source import VARIABLES, Source, text
from annotask_jupyter.codebase.facts.types import shape_of, tidy

_MACROS = re.compile(rb"define(?:Props|Emits|Slots|Model|Options)")
_EMIT = re.compile(rb"""\$emit\(\s*["']([\w:-]+)["']""")
_FACTORIES = ("defineComponent", "defineNuxtComponent", "Vue.extend")


def options_of(value: Node) -> Node | None:
    """The options in a call of `defineComponent`."""
    if value.type == "call_expression" and text(value.child_by_field_name("function")) in _FACTORIES:
        return bare(next(reversed(inside(value.child_by_field_name("arguments"))), None))
    return None


def read_options(node: Node, found: Defined) -> None:
    options = entries(node)
    found["framework"] = "vue"
    found["props"].append(runtime_props(options.get("props")))
    found.setdefault("events", []).append(runtime_props(options.get("emits")))


def _read_name(options: Node | None, found: Defined) -> None:
    if (name := entries(options).get("name")) and name.type == "string" and text(name)[1].isupper():
        found["name"] = text(name)[1:-1]


def _read_model(call: Node, found: Defined) -> None:
    arguments = inside(call.child_by_field_name("arguments"))
    name = text(arguments.pop(0))[1:-1] if arguments and arguments[0].type == "string" else "modelValue"
    if prop := runtime_prop(name, arguments[0] if arguments else None, call.parent):
        prop["type"] = tidy(text(first(call, "type_arguments"))) or prop["type"]
        found["props"].append(("members", [prop]))
        found["events"].append(("members", [member(f"update:{name}", prop["type"])]))


def _value_of(root: Node, name: str) -> Node | None:
    declared = (
        one for statement in root.children if statement.type in VARIABLES for one in inside(statement)
    )
    named = (one for one in declared if text(one.child_by_field_name("name")) == name)
    return next((bare(one.child_by_field_name("value")) for one in named), None)


def read_file(source: Source, found: Defined) -> None:
    for macro, call in calls(source, _MACROS):
        typed, given = first(call, "type_arguments"), first(call, "arguments")
        if macro == "defineModel":
            _read_model(call, found)
        elif macro == "defineOptions":
            _read_name(given, found)
        else:
            shapes = {"defineProps": found["props"], "defineEmits": found["events"]}.get(
                macro, found["slots"]
            )
            shapes.append(shape_of(typed) if typed else runtime_props(given))
        if macro == "defineProps" and (holder := call.parent):
            defaults = entries(inside(holder)[-1]) if holder.type == "arguments" else {}  # of `withDefaults`
            found["defaults"] |= {name: value_text(value) for name, value in defaults.items()}
            found["defaults"] |= destructured(holder.child_by_field_name("name"))
    for script in source.scripts if b"export default" in source.data else ():
        for statement in script.root.named_children:
            if statement.type == "export_statement" and (
                value := bare(statement.child_by_field_name("value"))
            ):
                value = _value_of(script.root, text(value)) or value if value.type == "identifier" else value
                options, doc = options_of(value) or value, doc_before(statement)
                read_options(options, found)
                _read_name(options, found)
                found["description"], found["deprecated"] = doc.description, doc.deprecated
    found["events"].append(("members", [member(name.decode()) for name in _EMIT.findall(source.data)]))
