"""From a package's folder to its components."""

import os
import re
from collections import Counter
from typing import Any

from annotask_jupyter.codebase.facts.tags import pascal_case
from annotask_jupyter.codebase.facts.typings.entries import Entry
from annotask_jupyter.codebase.facts.typings.exported import Exported
from annotask_jupyter.codebase.facts.typings.files import Installed, with_types
from annotask_jupyter.codebase.facts.typings.manifests import custom_elements, web_types

# How many components with the same props make an icon set: if the package says that it is one, and if not.
_ICONS_IF_SAID, _ICONS = 50, 500
_LISTENER_OR_ARIA = re.compile(r"on[A-Z]|aria-")
_FEW_PROPS, _MOST_COMMON_PROPS = 30, 80
_COMMON = 10
"""So many components have the very same prop."""


def _filled(declared: list[Entry], documented: list[Entry]) -> list[Entry]:
    """Declarations have the exact types. A manifest adds descriptions and defaults, in either spelling."""
    found = {pascal_case(one["name"]): one for one in declared}
    for one in documented:
        own = found.get(key := pascal_case(one["name"]), {})
        found[key] = one | {field: value for field, value in own.items() if value is not None}
    return list(found.values())


def _components(package: Installed, name: str) -> list[Entry]:
    if elements := custom_elements(package):
        return list({one["tags"][0]: one | {"module": name} for one in elements}.values())
    found = {one["name"]: one for one in Exported(with_types(package, name), name).read()}
    by_tag = {tag: one for one in found.values() for tag in one["tags"]} | found
    is_declared = any(one["extraction"] == "dts" for one in found.values())
    for documented in web_types(package):
        declared = by_tag.get(documented["name"])
        if declared is None and is_declared:
            continue  # a directive, or a component that has been removed
        if declared is None or declared["extraction"] == "name-only":
            found[documented["name"]] = documented | {"module": declared["module"] if declared else name}
            continue
        declared["description"] = documented["description"] or declared["description"]
        declared["tags"] += documented["tags"]
        for key in ("props", "slots", "events"):
            declared[key] = _filled(declared[key], documented[key])
    return list(found.values())


def _shared(entries: list[Entry]) -> list[Entry]:
    """Equal props become one object, which marshal stores and loads once."""
    props: dict[object, Entry] = {}
    lists: dict[object, list[Entry]] = {}
    for entry in entries:
        own = [props.setdefault(tuple(prop.values()), prop) for prop in entry.get("props", ())]
        entry["props"] = lists.setdefault(tuple(map(id, own)), own)
    return entries


def _put_own_props_first(entries: list[Entry]) -> None:
    """Some libraries give every component hundreds of props for styles or listeners."""
    users = Counter(id(prop) for entry in entries for prop in entry["props"])
    for entry in entries:
        if len(props := entry["props"]) > _FEW_PROPS:
            own = [prop for prop in props if users[id(prop)] < _COMMON]
            own.sort(key=lambda prop: bool(_LISTENER_OR_ARIA.match(prop["name"])))
            common = [prop for prop in props if users[id(prop)] >= _COMMON]
            entry["props"] = own + common[:_MOST_COMMON_PROPS]
            if left_out := common[_MOST_COMMON_PROPS:]:
                note = f"{len(left_out)} more common props, such as {left_out[0]['name']}"
                entry["inherits"] = [*entry.get("inherits", ()), note]


def read_library(folder: str, name: str) -> dict[str, Any]:
    """`name` is the one that it is installed under."""
    try:
        package = Installed(os.path.realpath(folder))
        entries = sorted(_shared(_components(package, name)), key=lambda entry: entry["name"])
    except Exception as error:  # one odd package must not cost the others
        return {"problem": f"could not be read: {error!r:.200}"}
    about = str([name, package.manifest.get("keywords"), package.manifest.get("description")]).lower()
    least = _ICONS_IF_SAID if "icon" in about else _ICONS
    alike = Counter(id(entry["props"]) for entry in entries)
    icons = [entry for entry in entries if alike[id(entry["props"])] >= least]
    components = [entry for entry in entries if alike[id(entry["props"])] < least]
    _put_own_props_first(components)
    return {"components": components, "icons": icons}
