"""What a file tells FastAPI, Flask and Django: its routes, and the templates that it renders."""

import re
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Node

from annotask_jupyter.codebase.facts.python.expressions import Expression, Reader, last_name
from annotask_jupyter.codebase.facts.python.outline import Outline, Place, dotted
from annotask_jupyter.codebase.facts.source import Script, field

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_DECORATORS = (*VERBS, "route", "api_route", "websocket", "action")
REGISTERING = (
    *("add_url_rule", "add_api_route", "add_route", "add_resource", "register"),
    *("register_blueprint", "include_router", "mount"),
)
LIBRARIES = ("flask", "quart", "django", "fastapi", "starlette", "jinja2")
_MAX_TEMPLATES, _MAX_MENTIONS = 2000, 50
_TEMPLATE = re.compile(rb"""["']([^"'\n{}]{1,200}\.(?:html?|jinja2?|j2|djhtml))["']""")


Registration = tuple[Expression, str, str]
"""A call, its scope, and the function that it decorates, if any."""


def decorated_routes(outline: Outline) -> list[Registration]:
    return [
        (Reader(outline).read(decorator, one.place), one.place.scope, one.name)
        for one in outline.defined
        for decorator in one.decorators
        if decorator.type == "call" and last_name(decorator) in _DECORATORS
    ]


def registration(outline: Outline, call: Node, at: Place) -> Registration | None:
    return (Reader(outline).read(call, at), at.scope, "") if "." in dotted(field(call, "function")) else None


def templates_named(outline: Outline, script: Script) -> Iterator[tuple[str, str, int, int]]:
    """Any string that is a template's name: views often hand theirs to a helper."""
    for found in islice(_TEMPLATE.finditer(script.data), _MAX_TEMPLATES):
        node = script.root.descendant_for_byte_range(*found.span())
        if node and node.type == "string":
            at, line = outline.place(script, node), node.start_point.row + 1
            for scope in [at.scope] if at.scope else _users(outline, script, node, at):
                yield found[1].decode(errors="replace"), scope, at.cell, line


def _users(outline: Outline, script: Script, string: Node, at: Place) -> list[str]:
    """The functions that a string outside any is meant for: the one it decorates, or those that read it."""
    holder = string.parent
    if holder and holder.type == "assignment" and (name := dotted(field(holder, "left")).encode()):
        mentions = islice(re.finditer(re.escape(name) + rb"\b", script.data), _MAX_MENTIONS)
        around = filter(None, (outline.around(at.cell, mention.start()) for mention in mentions))
        return list(dict.fromkeys(one.name for one in around))
    here = (one for one in outline.defined if one.place.cell == at.cell)
    return [one.name for one in here if any(d.start_byte < at.byte < d.end_byte for d in one.decorators)] or [
        ""
    ]
