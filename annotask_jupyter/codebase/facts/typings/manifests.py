"""The components in a custom elements manifest, or in a `web-types.json`."""

import os
from typing import Any

from annotask_jupyter.codebase.facts.jsdoc import summary
from annotask_jupyter.codebase.facts.tags import pascal_case
from annotask_jupyter.codebase.facts.types import tidy
from annotask_jupyter.codebase.facts.typings.entries import Entry
from annotask_jupyter.codebase.facts.typings.files import Installed, read_json

_MOST_PARENTS = 8


def _objects(owner: object, *keys: str) -> list[dict[str, Any]]:
    lists = (owner.get(key) for key in keys) if isinstance(owner, dict) else ()
    return [one for items in lists if isinstance(items, list) for one in items if isinstance(one, dict)]


def _named(owner: object, *keys: str) -> list[dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for one in _objects(owner, *keys):
        if isinstance(one.get("name"), str):
            found.setdefault(one["name"], one)
    return list(found.values())


def _words(one: dict[str, Any]) -> str | None:
    return summary(str(one.get("summary") or one.get("description") or ""))


def _type(written: object) -> str | None:
    if isinstance(written, list):
        return tidy(" | ".join(filter(None, map(_type, written)))) or None
    if isinstance(written, dict):
        return _type(written.get("text") or written.get("type") or written.get("name"))
    return tidy(written) or None if isinstance(written, str) else None


def _prop(one: dict[str, Any]) -> Entry:
    default = one.get("default")
    return {
        "name": one["name"],
        "type": _type(one.get("type") or one.get("value")),
        "required": one.get("required") is True,
        "description": _words(one),
        "default": None if default in (None, "undefined") else summary(str(default)),
    }


def _entry(one: dict[str, Any], props: list[dict[str, Any]], events: list[dict[str, Any]]) -> Entry:
    return {
        "description": _words(one),
        "deprecated": bool(one.get("deprecated")),
        "props": [_prop(prop) for prop in props],
        "slots": [
            {
                "name": slot["name"] or "default",
                "description": _words(slot),
                "scoped": bool(slot.get("vue-properties") or slot.get("type")),
            }
            for slot in _named(one, "slots")
        ],
        "events": [
            {"name": event["name"], "payloadType": _type(event.get("type")), "description": _words(event)}
            for event in events
        ],
        "extraction": "cem",
    }


def _shipped(package: Installed, path: object) -> dict[str, Any]:
    """A manifest may name only a file of its own package."""
    file = os.path.normpath(os.path.join(package.folder, path)) if isinstance(path, str) else ""
    return read_json(file) if file.startswith(package.folder + os.sep) else {}


def _with_inherited(own: dict[str, Any], by_name: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Some manifests list a member only with the class that declares it."""
    line = [own]
    while len(line) < _MOST_PARENTS and isinstance(named := line[-1].get("superclass"), dict):
        if not (parent := by_name.get(str(named.get("name")))):
            break
        line.append(parent)
    keys = ("attributes", "members", "events", "slots")
    return own | {key: [item for one in line for item in _objects(one, key)] for key in keys}


def custom_elements(package: Installed) -> list[Entry]:
    manifest = _shipped(package, package.manifest.get("customElements") or "custom-elements.json")
    declared = [one for module in _objects(manifest, "modules") for one in _named(module, "declarations")]
    found, by_name = [], {one["name"]: one for one in declared}
    for own in declared:
        if isinstance(tag := own.get("tagName"), str) and tag:
            one = _with_inherited(own, by_name)
            attributes = _named(one, "attributes")
            taken = {str(attribute.get(key)) for attribute in attributes for key in ("name", "fieldName")}
            fields = [
                member
                for member in _named(one, "members")
                if (member.get("kind"), member.get("privacy", "public")) == ("field", "public")
                and member.get("description")
                and not (member.get("static") or member.get("readonly") or member["name"] in taken)
            ]
            names = {"name": one["name"], "tags": [tag], "framework": "custom-element"}
            found.append(_entry(one, attributes + fields, _named(one, "events")) | names)
    return found


def web_types(package: Installed) -> list[Entry]:
    paths, found = package.manifest.get("web-types"), []
    for manifest in (_shipped(package, path) for path in (paths if isinstance(paths, list) else [paths])):
        contributions = manifest.get("contributions")
        html = contributions.get("html") if isinstance(contributions, dict) else None
        for one in _named(html, "vue-components", "tags", "elements"):
            name = pascal_case(one["name"])
            events = _named(one, "events") or _named(one.get("js"), "events")
            names = {"name": name, "tags": [one["name"]] if name != one["name"] else []}
            framework = "vue" if manifest.get("framework") == "vue" else "custom-element"
            found.append(
                _entry(one, _named(one, "props", "attributes"), events) | names | {"framework": framework}
            )
    return found
