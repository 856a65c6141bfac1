"""Slots and events that a framework passes as props."""

import re

from annotask_jupyter.codebase.components.model import Component, ComponentEvent, ComponentProp, ComponentSlot

_HANDLER = re.compile(r"on[A-Z]")
_CONTENT = re.compile(r"\bSnippet\b(<(?!\[\]>))?")
_FRAMEWORKS = ("react", "solid", "preact", "svelte")


def _is_handler(prop: ComponentProp, framework: str) -> bool:
    if framework == "svelte" and prop["name"].startswith("on"):
        return "=>" in (written := prop["type"] or "=>") or "Handler" in written
    return bool(_HANDLER.match(prop["name"]))


def _slot_of(prop: ComponentProp) -> ComponentSlot | None:
    snippet = _CONTENT.search(prop["type"] or "")
    if prop["name"] != "children" and not snippet:
        return None
    return {
        "name": "default" if prop["name"] == "children" else prop["name"],
        "description": prop["description"],
        "scoped": bool(snippet[1]) if snippet else "=>" in (prop["type"] or ""),
    }


def with_implied(found: Component) -> Component:
    """It gets new lists, since a library's are shared."""
    if (framework := found.get("framework", "")) not in _FRAMEWORKS:
        return found
    slots = {slot["name"]: slot for slot in map(_slot_of, found["props"]) if slot}
    events: dict[str, ComponentEvent] = {
        prop["name"]: {"name": prop["name"], "payloadType": prop["type"], "description": prop["description"]}
        for prop in found["props"]
        if _is_handler(prop, framework)
    }
    found["slots"] = [*slots.values(), *(slot for slot in found["slots"] if slot["name"] not in slots)]
    found["events"] = [*(event for event in found["events"] if event["name"] not in events), *events.values()]
    return found
