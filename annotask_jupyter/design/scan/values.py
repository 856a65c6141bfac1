"""Works out a value under one theme, and what it is for."""

import re
from typing import Any

import tinycss2
from tinycss2.color4 import parse_color

from annotask_jupyter.design.scan.model import MAX_VALUE, Kind
from annotask_jupyter.design.scan.selectors import words
from annotask_jupyter.design.scan.themes import Theme

_MAX_DEPTH = 64

_PREPROCESSED = re.compile(r"#\{ ?(?:[\w-]+\.)?(\$[\w-]+) ?\}|(?:\b[a-z][\w-]{0,40}\.)?([$@][\w-]+)")
_COLOUR_CALL = re.compile(
    r"(rgba?|hsla?|hwb|(ok)?l(ab|ch)|color(-mix|\.\w+)?|light-dark|darken|lighten|mix|(tint|shade)-color)\(",
    re.IGNORECASE,
)
_HSL_CHANNELS = re.compile(r"[\d.]+(deg)?,? [\d.]+%,? [\d.]+%( ?/ ?[\d.]+%?)?")
_RGB_CHANNELS = re.compile(r"\d{1,3}(, ?| )\d{1,3}\1\d{1,3}")
_LENGTH = re.compile(r"-?[\d.]+(px|r?em|%|pt|ch|v[wh])|0|(calc|clamp|min|max)\(.*\)", re.IGNORECASE)
_GENERIC_FONT = re.compile(r"\b(serif|monospace|system-ui|cursive)\b", re.IGNORECASE)
_NOT_A_SIZE = {"line", "height", "leading", "letter", "tracking", "shadow", "indent", "width", "offset"}
# The words that only say what kind a token is, which its role need not repeat.
_KIND_WORDS: dict[Kind, set[str]] = {
    "colors": {"color", "colors", "colour", "clr"},
    "typography.families": {"font", "family", "ff"},
    "typography.scale": {"font", "text", "size", "fs"},
    "spacing": {"space", "spacing"},
    "borders.radius": {"border", "radius", "radii", "rounded"},
    "weights": set(),
    "breakpoints": {"breakpoint", "breakpoints", "bp", "screen"},
}


class Resolver:
    """A reference that is unknown, circular or too long once filled in stays as it is written."""

    def __init__(self, theme: Theme) -> None:
        self._theme = theme
        self._known: dict[str, str | None] = {}
        self._depth = 0

    def value(self, name: str) -> str | None:
        definition = self._theme.definitions.get(name)
        if name not in self._known and definition and self._depth < _MAX_DEPTH:
            self._known[name] = None
            if len(text := definition.value) <= MAX_VALUE:
                self._depth += 1
                filled = self._fill(text)
                self._depth -= 1
                self._known[name] = filled if len(filled) <= MAX_VALUE else text
        return self._known.get(name)

    def _fill(self, text: str) -> str:
        text = re.sub(r" ?[/,] ?<alpha-value>", "", text)
        text = _PREPROCESSED.sub(lambda found: self.value(found[1] or found[2]) or found[0], text)
        if re.search(r"(var|light-dark)\(", text, re.IGNORECASE) and text.count("(") <= _MAX_DEPTH:
            return self._written(tinycss2.parse_component_value_list(text))
        return text

    def _written(self, nodes: list[Any]) -> str:
        self._depth += 1
        text = "".join(map(self._node, nodes)).strip()
        self._depth -= 1
        return text

    def _node(self, node: Any) -> str:
        if self._depth >= _MAX_DEPTH or node.type not in ("function", "() block"):
            return str(node.serialize())
        return self._call(node) if node.type == "function" else f"({self._written(node.content)})"

    def _call(self, call: Any) -> str:
        comma = next((i for i, node in enumerate(call.arguments) if node == ","), len(call.arguments))
        first, rest = self._written(call.arguments[:comma]), self._written(call.arguments[comma + 1 :])
        if call.lower_name == "var" and (value := self.value(first) or rest):
            return value
        if call.lower_name == "light-dark" and self._theme.scheme and rest:
            return rest if self._theme.scheme == "dark" else first
        return f"{call.name}({first}, {rest})" if rest else f"{call.name}({first})"


def _is_colour(value: str, named: set[str]) -> bool:
    if _RGB_CHANNELS.fullmatch(value):
        return "rgb" not in named  # `--primary-rgb` only repeats `--primary`
    if _COLOUR_CALL.match(value):
        return value.endswith(")") and (value.count("(") > 1 or value.count(")") == 1)
    if _HSL_CHANNELS.fullmatch(value):
        return True
    return "(" not in value and parse_color(value) not in (None, "currentcolor")


def kind_of(name: str, value: str) -> Kind | None:
    """None for what the spec has no place for, such as a shadow or a duration."""
    named = set(words(name))
    if _is_colour(value, named):
        return "colors"
    if named & {"weight", "fw"}:
        return "weights" if re.fullmatch(r"\d+|bold|normal", value) else None
    if not _LENGTH.fullmatch(value):
        is_named = named & {"font", "ff"} and not named & {"feature", "variation", "path", "url", "style"}
        is_font = _GENERIC_FONT.search(value) or (is_named and re.match(r"[\"'A-Z]", value))
        return "typography.families" if is_font and not re.match(r"[\d.(]|.*\dpx", value) else None
    if named & {"radius", "radii", "rounded"}:
        return "borders.radius"
    if named & _KIND_WORDS["breakpoints"]:
        return "breakpoints"
    if named & _NOT_A_SIZE:
        return None
    if named & {"space", "spacing", "spacer", "gap", "gutter", "padding", "margin"}:
        return "spacing"
    return "typography.scale" if named & {"font", "text", "fs"} else None


def role_of(name: str, kind: Kind) -> str:
    return "-".join(word for word in words(name) if word not in _KIND_WORDS[kind]) or "default"
