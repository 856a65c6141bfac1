"""The props and events of a Svelte 4 or 5 component, and the props of an Astro one."""

import re

from tree_sitter import Node

from annotask_jupyter.codebase.facts.components.parts import (
    Defined,
    calls,
    destructured,
    first,
    inside,
    member,
    value_text,
)
from annotask_jupyter.codebase.facts.source import VARIABLES, Source, text
from annotask_jupyter.codebase.facts.type_members import Member
from annotask_jupyter.codebase.facts.types import shape_of

_RUNES = re.compile(rb"\$props|createEventDispatcher")
_EVENT = re.compile(rb"""dispatch\(\s*["']([\w:-]+)["']|on:(\w+)[|\w]*+(?=[\s/>])""")
_RENDER = re.compile(rb"\{@render\s+(\w+)(?:\?\.)?\((\)?)")
_BINDABLE = re.compile(r"\A\$bindable(?:<.*>)?\((.*)\)\Z")


def _exported(statement: Node) -> list[Member]:
    """From `export let a = 1`, and from `export { a as class }`."""
    declaration = statement.child_by_field_name("declaration")
    if declaration is None:
        aliases = (one.child_by_field_name("alias") for one in inside(next(iter(inside(statement)), None)))
        return [member(text(alias)) for alias in aliases if alias]
    props = []
    for one in inside(declaration) if text(declaration).startswith(("let", "var")) else ():
        field = one.child_by_field_name
        props.append(member(text(field("name")), text(field("type")), one, required=not field("value")))
        props[-1]["default"] = value_text(field("value"))
    return props


def read_svelte(source: Source, found: Defined) -> None:
    for rune, call in calls(source, _RUNES):
        typed = first(call, "type_arguments")
        if rune != "$props":
            found["events"].append(shape_of(typed))
        elif (holder := call.parent) and holder.type == "variable_declarator":
            found["props"].append(shape_of(holder.child_by_field_name("type") or typed))
            for name, default in destructured(holder.child_by_field_name("name")).items():
                found["defaults"][name] = _BINDABLE.sub(r"\1", default or "") or None
    for script in source.scripts if b"export " in source.data else ():
        start = script.root.start_byte
        if b"module" not in source.data[source.data.rfind(b"<script", 0, start) : start]:
            exports = (one for one in script.root.named_children if one.type == "export_statement")
            found["props"].append(("members", [prop for one in exports for prop in _exported(one)]))
    if b"dispatch(" in source.data or b" on:" in source.data or b"\ton:" in source.data:
        names = (b"".join(groups).decode() for groups in _EVENT.findall(source.data))
        found["events"].append(("members", [member(name) for name in names]))
    snippets = [
        member("default" if name == b"children" else name.decode(), None if empty else "scoped")
        for name, empty in _RENDER.findall(source.data)
        if name.decode() in found["defaults"]
    ]
    found["slots"].append(("members", snippets))


def read_astro(source: Source, found: Defined) -> None:
    if re.search(rb"\bProps\b", source.data):
        found["props"].append(("ref", "Props", []))
    for script in source.scripts:
        for statement in script.root.named_children:
            for one in inside(statement) if statement.type in VARIABLES else ():
                if text(one.child_by_field_name("value")).split()[:1] == ["Astro.props"]:
                    found["defaults"] |= destructured(one.child_by_field_name("name"))
