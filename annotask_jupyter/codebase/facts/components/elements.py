"""Custom elements, plain or made with Lit, and the slots that any template has."""

import re

from tree_sitter import Node

from annotask_jupyter.codebase.facts.components.parts import (
    Defined,
    first,
    inside,
    member,
    runtime_prop,
    runtime_props,
    value_text,
)
from annotask_jupyter.codebase.facts.source import Source, text
from annotask_jupyter.codebase.facts.tags import ATTRIBUTES, NOT_MARKUP
from annotask_jupyter.codebase.facts.type_members import Member, Shape
from annotask_jupyter.codebase.facts.types import tidy

DEFINE = re.compile(rb"""customElements\.define\(\s*["'`]([\w.-]+)["'`]\s*,\s*(\w+)""")

_DECORATED = re.compile(r"""@customElement\(\s*["'`]([\w.-]+)""")
_SLOT = re.compile(rb"<(?:slot(?=[\s/>])%b|%b)" % (ATTRIBUTES, NOT_MARKUP), re.DOTALL)
_SLOT_NAME = re.compile(rb"""(?<!\S)(:|v-bind:)?name=["']?([^"'\s/]*)""")
_GIVES = re.compile(rb"(?<!\S)(?::|v-bind)|\{")
_EVENT = re.compile(rb"""new (?:Custom)?Event(?:<([^()]*)>)?\(\s*["']([\w:.-]+)["']""")
_TOLD = re.compile(r"@(slot|fires|event)[ \t]+(?:\{[^}\n]*\}[ \t]*)?(\w[\w:.-]*)?[ \t-]*([^\n*]*)")


def slots_in(data: bytes, start: int = 0, end: int | None = None) -> Shape:
    slots = []
    for found in _SLOT.finditer(data, start, end or len(data)) if b"<slot" in data else ():
        if found[1] is not None and not ((named := _SLOT_NAME.search(found[1])) and named[1]):
            name = named[2].decode(errors="replace") if named else "default"
            slots.append(member(name, "scoped" if _GIVES.search(found[1]) else None))
    return "members", slots


def name_of(field: Node) -> str:
    return text(field.child_by_field_name("name") or field.child_by_field_name("property"))


def _property(field: Node) -> Member | None:
    for decorator in field.children_by_field_name("decorator"):
        if text(decorator).startswith("@property"):
            prop = runtime_prop(name_of(field), first(decorator.named_children[0], "arguments"), field)
            if prop:
                prop["type"] = tidy(text(field.child_by_field_name("type"))) or prop["type"]
                prop["default"] = value_text(field.child_by_field_name("value"))
            return prop
    return None


def _told(holder: Node, kinds: tuple[str, ...]) -> Shape:
    before = holder.prev_sibling
    told = _TOLD.findall(text(before)) if before and before.type == "comment" else []
    return "members", [
        {**member(name or "default"), "description": words.strip() or None}
        for kind, name, words in told
        if kind in kinds
    ]


def read_class(source: Source, node: Node, found: Defined, tag: str | None = None) -> bool:
    """Whether the class is registered as an element. If so, `found` is filled in."""
    if b"customElement" not in source.data or not (body := node.child_by_field_name("body")):
        return False
    holder = node.parent if node.parent and node.parent.type == "export_statement" else node
    tags = _DECORATED.findall(source.data[holder.start_byte : body.start_byte].decode(errors="replace"))
    tags += [name.decode() for name, owner in DEFINE.findall(source.data) if owner.decode() == found["name"]]
    if not (tag := tag or next(iter(tags), None)):
        return False
    found["tag"], found["framework"] = tag, "custom-element"
    for field in inside(body):
        if name_of(field) in ("properties", "observedAttributes"):
            returned = inside(first(field, "body"))
            value = field.child_by_field_name("value") or (returned[0] if returned else None)
            found["props"].append(runtime_props(value))
        elif prop := _property(field):
            found["props"].append(("members", [prop]))
    fired = _EVENT.findall(source.data, *body.byte_range)
    events = [member(name.decode(), detail.decode(errors="replace")) for detail, name in fired]
    found["events"] = [("members", events), _told(holder, ("fires", "event"))]
    found["slots"] = [slots_in(source.data, *body.byte_range), _told(holder, ("slot",))]
    return True
