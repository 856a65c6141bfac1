"""Reads the theme in Streamlit's `config.toml`, and nothing else of that file."""

import posixpath
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.design.scan.model import ROOT, Definition, Findings, Kind, preferring
from annotask_jupyter.design.scan.selectors import SCHEMES, words
from annotask_jupyter.design.scan.sources import Sources

# How an option's name ends, in the singular.
_KINDS: dict[str, Kind] = {
    "color": "colors",
    "font-size": "typography.scale",
    "font-weight": "weights",
    "font": "typography.families",
    "radius": "borders.radius",
}
Keys = tuple[str, ...]


def _lines(text: str) -> dict[Keys, int]:
    """Where each key is set, which no TOML library reports."""
    found: dict[Keys, int] = {}
    table: Keys = ()
    for number, line in enumerate(text.split("\n"), 1):
        if start := re.match(r"""\s*+(\[*)([\w."' \t-]++)[\]=]""", line):
            keys = tuple(re.findall(r"[\w-]+", start[2]))
            table, keys = (keys, ()) if start[1] else (table, keys)
            found.setdefault(table + keys, number)
    return found


def _options(table: Json, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _options(value, (*keys, key))
        else:
            yield (*keys, key), value


def _read_theme(path: str, text: str) -> tuple[Findings, str]:
    theme, lines, found = as_object(tomllib.loads(text).get("theme")), _lines(text), Findings()
    for keys, value in _options(theme):
        # The keys of an inline table are on the line of the table.
        line = next(filter(None, (lines.get(("theme", *keys[:n])) for n in range(len(keys), -1, -1))), 1)
        scope, keys = (preferring(keys[0]), keys[1:]) if keys[0] in SCHEMES else (ROOT, keys)
        option = re.sub(r"(?<=color|-size|eight)s$", "", "-".join(words(" ".join(keys))))
        if not (ending := next(filter(option.endswith, _KINDS), None)):
            continue
        role = option.removesuffix(ending).strip("-") or "body"
        for number, item in enumerate(value if isinstance(value, list) else [value]):
            index, count = (f"[{number}]", f"-{number + 1}") if isinstance(value, list) else ("", "")
            shown = f"{item}px" if ending == "font-size" and str(item).isdigit() else str(item)
            name = f"streamlit:{'.'.join(keys)}{index}"
            found.definitions.append(Definition(name, shown, path, line, scope, _KINDS[ending], role + count))
    if found.definitions:
        found.styling.add("streamlit-theme")
    base = str(theme.get("base", ""))
    found.root_theme = base if base in SCHEMES else ""
    return found, base


def read(path: str, text: str, sources: Sources) -> Findings:
    found, base = _read_theme(path, text)
    if "://" in base:
        sources.notes.append(f"{path}: its base theme is at a URL, which was not fetched.")
    elif base.endswith(".toml"):
        file = posixpath.normpath(posixpath.join(path, "../..", base))
        for _, (inherited, _) in sources.read([file], _read_theme):
            found.definitions[:0] = inherited.definitions
            found.root_theme = inherited.root_theme
            found.styling |= inherited.styling
    return found
