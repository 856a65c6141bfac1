"""A component's keys, from the members of its types."""

import re
from typing import Any

from annotask_jupyter.codebase.facts.type_members import MAX_MEMBERS, Member
from annotask_jupyter.codebase.facts.typings.recognition import Signature

Entry = dict[str, Any]
"""The keys of a component that are known."""

_NATIVE = re.compile(
    r"(?:HTML|SVG|Aria|DOM)\w*(?:Attributes|Props|Elements?)|^ComponentProps|^IntrinsicElements"
)
_BUNDLED = re.compile(r"(?<![\w$])(?:_\$\w+|react|vue)\.|(?<=\w)\$\d+\b| \| undefined$")
_UNSCOPED = re.compile(r"$|\{\}|Record<string, never>|\(*(?:\w+\??: \{\})?\)")
_NOT_PROPS = ("key", "ref")


def _type(member: Member) -> str | None:
    return _BUNDLED.sub("", member["type"] or "") or None


def _prop(member: Member) -> Entry:
    words = member["description"]
    return {
        "name": member["name"],
        "type": _type(member),
        "required": member["required"],
        "description": f"Deprecated. {words or ''}".strip() if member["deprecated"] else words,
        "default": member["default"],
    }


def entry_of(signature: Signature, unresolved: list[str]) -> Entry:
    props = [
        prop
        for name, prop in signature.props.items()
        if not name.startswith(("_", "$"))
        and name not in _NOT_PROPS
        and prop["type"] not in ("never", "undefined")
    ]
    entry = {
        "framework": signature.framework,
        "props": [_prop(prop) for prop in sorted(props, key=lambda prop: prop["deprecated"])[:MAX_MEMBERS]],
        "slots": [
            {
                "name": name,
                "description": slot["description"],
                "scoped": not _UNSCOPED.match(slot["type"] or ""),
            }
            for name, slot in signature.slots.items()
            if not name.startswith(("_", "$", "v-slot"))
        ],
        "events": [
            {"name": name, "payloadType": _type(event), "description": event["description"]}
            for name, event in signature.events.items()
        ],
        "extraction": "dts",
    }
    names = dict.fromkeys(_BUNDLED.sub("", name).rpartition(".")[2] for name in unresolved)
    inherits = [name for name in names if _NATIVE.search(name)]
    return entry | {"inherits": inherits} if inherits else entry
