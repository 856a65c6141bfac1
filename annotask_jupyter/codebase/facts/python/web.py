"""What a file tells FastAPI, Flask and Django: its routes, and the templates that it renders."""

from tree_sitter import Node

from annotask_jupyter.codebase.facts.python.expressions import Expression, Reader, argument, last_name
from annotask_jupyter.codebase.facts.python.outline import Outline, Place, dotted, field

VERBS = ("get", "post", "put", "patch", "delete", "head", "options")
_DECORATORS = (*VERBS, "route", "api_route", "websocket", "action")
REGISTERING = (
    *("add_url_rule", "add_api_route", "add_route", "add_resource", "register"),
    *("register_blueprint", "include_router", "mount"),
)
RENDERING = (
    *("render", "render_template", "stream_template", "render_to_string", "TemplateResponse"),
    *("get_template", "inclusion_tag"),
)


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


def rendered(outline: Outline, call: Node, at: Place) -> str | None:
    """The template's name. Some of these calls take the request first."""
    for position in (0, 1):
        name = Reader(outline).read(argument(call, position, "template_name", "name", "template"), at)
        if isinstance(name, str) and "." in name and len(name.splitlines()) == 1:
            return name
    return None
