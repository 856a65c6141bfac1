"""Components that a package ships as source. They are read as the project's own are."""

import os
import re
from typing import Any

from annotask_jupyter.codebase.facts import components
from annotask_jupyter.codebase.facts.reading import MAX_CODE_BYTES
from annotask_jupyter.codebase.facts.source import Source
from annotask_jupyter.codebase.facts.type_members import Member, Members, Scope
from annotask_jupyter.codebase.facts.typings.entries import Entry, entry_of
from annotask_jupyter.codebase.facts.typings.files import SINGLE_FILE
from annotask_jupyter.codebase.facts.typings.recognition import Recogniser, Signature

SOURCES = (*SINGLE_FILE, ".tsx", ".jsx")
DEFAULTS = re.compile(rb"export let|let\s*\{|[dD]efault")
"""A file without this gives no prop a default."""


def source_facts(file: str, needs: re.Pattern[bytes] | None = None) -> Any:
    if not os.path.isfile(file) or os.path.getsize(file) > MAX_CODE_BYTES:
        return None
    with open(file, "rb") as opened:
        data = opened.read()
    return components.extract(Source(file, data)) if needs is None or needs.search(data) else None


def from_source(types: Recogniser, file: str, facts: Any, name: str) -> Entry | None:
    defined = facts and (facts["defined"].get(name) or facts["defined"].get(facts["exports"].get(name)))
    if not defined or "unsure" in defined:
        return None
    types.steps, types.unresolved = 0, []
    types.extra.update(((file, key), definition) for key, definition in facts["types"].items())
    scope = Scope(types.symbols.table(file).key, {})

    def members(key: str) -> Members:
        return types.expand(("all", defined.get(key, [])), scope)

    props = members("props")
    for prop in defined["defaults"].keys() - props.keys():
        props[prop] = Member(
            name=prop, type=None, required=False, description=None, default=None, deprecated=False
        )
    signature = Signature(defined["framework"], props, members("events"), members("slots"))
    known = {key: defined[key] for key in ("description", "deprecated") if defined.get(key)}
    return with_defaults(entry_of(signature, types.unresolved), defined) | known | {"extraction": "source"}


def with_defaults(entry: Entry, defined: Any) -> Entry:
    """Declarations seldom have defaults, but the source beside them does."""
    defaults = {
        member["name"]: member["default"]
        for shape in defined["props"]
        if shape and shape[0] == "members"
        for member in shape[1]
    } | defined["defaults"]
    props = [
        prop | {"default": default, "required": False} if (default := defaults.get(prop["name"])) else prop
        for prop in entry["props"]
    ]
    return entry | {"props": props}
