"""Sets one value in the text of a JSON or TOML config, and leaves the rest of the text as it is.

Text that cannot be parsed raises a ValueError that gives the position.
"""

import json
import re
import tomllib
from contextlib import suppress
from functools import reduce
from typing import Any, NamedTuple

from annotask_jupyter.core import jsonc
from annotask_jupyter.core.jsonio import Json

_PUNCTUATION = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    key: str
    start: int
    value_start: int
    end: int


def parse_toml(text: str) -> Json:
    return tomllib.loads(text.removeprefix("\ufeff"))


def lookup(config: Json, path: tuple[str, ...]) -> Any:
    value: Any = config
    for depth, key in enumerate(path):
        if not isinstance(value, dict):
            raise ValueError(f"{'.'.join(path[:depth])} should hold named entries")
        if key not in value:
            return None
        value = value[key]
    return value


def set_json(text: str, path: tuple[str, ...], value: Json) -> str:
    newline = _newline(text)
    if not jsonc.without_comments(text).strip():
        text += (newline if text.lstrip("\ufeff") else "") + "{}" + newline
    plain = jsonc.without_comments(text)
    first_indent = re.search(r'^[ \t]+(?=")', plain, re.MULTILINE)
    step = first_indent[0] if first_indent else "  "

    def render(content: Any, depth: int) -> str:
        return json.dumps(content, indent=step, ensure_ascii=False).replace("\n", newline + step * depth)

    without_commas = jsonc.plain(text)
    opening = plain.index("{")
    for depth, key in enumerate(path, 1):
        members, closing = _members(without_commas, opening)
        # Of two equal keys, the last one counts.
        found = next((member for member in reversed(members) if member.key == key), None)
        if found is None:
            break
        if depth == len(path):
            return text[: found.value_start] + render(value, depth) + text[found.end :]
        opening = found.value_start
    for inner in reversed(path[depth:]):
        value = {inner: value}
    place = len(text[:closing].rstrip())
    addition = f"{newline}{step * depth}{json.dumps(key)}: {render(value, depth)}"
    if "\n" not in text[place:closing]:
        addition += newline + step * (depth - 1)
    last = members[-1].end if members else place
    comma = "," if members and "," not in plain[last:closing] else ""
    return text[:last] + comma + text[last:place] + addition + text[place:]


def set_toml(text: str, path: tuple[str, ...], value: Json) -> str:
    import tomlkit

    newline = _newline(text)
    body = text.removeprefix("\ufeff")
    nested = reduce(lambda inner, key: {key: inner}, reversed(path), value)
    gap = newline * (2 - body.endswith("\n")) if body else ""
    appended = text + gap + tomlkit.dumps(nested).replace("\n", newline)
    # That is invalid if the entry exists already, or its section is an inline table.
    with suppress(ValueError):
        if lookup(parse_toml(appended), path) == value:
            return appended
    is_crlf = 0 < body.count("\r\n") == body.count("\n")
    document = tomlkit.parse(body.replace("\r\n", "\n") if is_crlf else body)
    lookup(document, path[:-1])[path[-1]] = value
    result = document.as_string()
    return text.removesuffix(body) + (result.replace("\n", "\r\n") if is_crlf else result)


def without(config: Json, path: tuple[str, ...]) -> Json:
    """All that a config holds but the value at `path`."""
    rest = {key: value for key, value in config.items() if key != path[0]}
    return rest | {path[0]: without(config.get(path[0], {}), path[1:])} if path[1:] else rest


def _newline(text: str) -> str:
    found = re.search(r"\r\n?|\n", text)
    return found[0] if found else "\n"


def _members(plain: str, opening: int) -> tuple[list[_Member], int]:
    """The members of the object that opens at `opening`, and where it closes."""

    def skip(position: int) -> int:
        found = _PUNCTUATION.match(plain, position)
        return found.end() if found else position

    decode = json.JSONDecoder().raw_decode
    members = []
    position = skip(opening + 1)
    while plain[position] != "}":
        key, key_end = decode(plain, position)
        _, end = decode(plain, skip(key_end))
        members.append(_Member(key, position, skip(key_end), end))
        position = skip(end)
    return members, position
