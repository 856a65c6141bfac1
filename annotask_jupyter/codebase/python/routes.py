"""A route, and how each framework spells its path."""

import re
from typing import Any, Literal, NamedTuple

from annotask_jupyter.codebase.python.names import Names, Symbol

Framework = Literal["fastapi", "flask", "django"]
UNKNOWN = "\0"
"""Stands in a path for a part that is only known when the app runs."""

_CONVERTERS = {
    "int": r"-?\d+",
    "float": r"-?[\d.]+",
    "path": ".*",
    "slug": r"[-\w]+",
    "uuid": r"[\da-fA-F-]{32,36}",
}
_ANGLES = re.compile(r"<(?:(\w+)(?:\((.*?)\))?:)?\w+>")
_BRACES = re.compile(r"\{\w+(?::(\w+)())?\}")
_NAMED_GROUP = re.compile(r"\(\?P<(\w+)>(?:[^()]|\([^()]*\))*\)")


class Path(NamedTuple):
    shown: str = ""
    pattern: str = ""

    def then(self, more: "Path") -> "Path":
        return Path(self.shown + more.shown, self.pattern + more.pattern)


class Route(NamedTuple):
    framework: Framework
    path: Path
    methods: tuple[str, ...]
    """Empty for any."""
    handler: Symbol
    line: int = 0
    """Where it is registered, if the handler is not the project's."""


def written(names: Names, file: str, value: Any) -> str:
    return "".join(piece if isinstance(piece, str) else UNKNOWN for piece in names.text(file, value))


def given(call: Any, position: int, *keywords: str) -> Any:
    """An argument of a call among the facts."""
    named = [call[3][key] for key in keywords if key in call[3]] or call[2][position : position + 1]
    return named[0] if named else None


def methods_in(value: Any) -> tuple[str, ...]:
    items = value[1] if isinstance(value, tuple) and value[0] == "list" else ()
    return tuple(item.upper() for item in items if isinstance(item, str))


def template_path(rule: str, framework: Framework) -> Path:
    literal, *rest = (_BRACES if framework == "fastapi" else _ANGLES).split(rule)
    pattern = re.escape(literal)
    for converter, options, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        choices = "|".join(re.findall(r"[\w-]+", options or "")) if converter == "any" else ""
        pattern += f"(?:{choices or _CONVERTERS.get(converter, '[^/]+')}){re.escape(after)}"
    return Path(rule, pattern)


def regex_path(expression: str, *, is_end: bool) -> Path:
    bare = expression.removeprefix("^").removesuffix("$").removesuffix(r"\Z")
    is_open = is_end and not expression.endswith(("$", r"\Z"))
    # Two parts of one path may give their groups one name.
    pattern = re.sub(r"\(\?P<\w+>", "(?:", bare)
    return Path(_NAMED_GROUP.sub(r"<\1>", bare), f"(?:{pattern}){'.*' * is_open}")


def class_routes(names: Names, route: Route) -> list[Route]:
    """A class-based view has a function for each method. The class itself answers for those it inherits."""
    verbs = route.methods or ("GET", "POST", "PUT", "PATCH", "DELETE")
    own = ((verb, names.member(route.handler, verb.lower())) for verb in verbs)
    found = [route._replace(methods=(verb,), handler=method) for verb, method in own if method]
    return found if found and route.framework != "django" else [*found, route]
