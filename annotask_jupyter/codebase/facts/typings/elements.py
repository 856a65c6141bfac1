"""Custom elements that are known only from their classes' declarations."""

import re

from annotask_jupyter.codebase.facts.source import text
from annotask_jupyter.codebase.facts.type_members import Scope
from annotask_jupyter.codebase.facts.typings.entries import Entry, entry_of
from annotask_jupyter.codebase.facts.typings.recognition import Recogniser, Signature
from annotask_jupyter.codebase.facts.typings.symbols import Symbol

_TAG = re.compile(r"""["']([\w.]+-[\w.-]*)["']\s*:\s*(\w+)""")


def element(types: Recogniser, symbol: Symbol) -> Entry | None:
    """It is one if its file says `declare global { interface HTMLElementTagNameMap { 'a-b': AB } }`."""
    if not any(node.type == "class_declaration" for node in symbol.nodes):
        return None
    blocks = (
        text(node) for node in symbol.table.declared.get("default", ()) if node.type == "statement_block"
    )
    pairs = (pair for block in blocks if "HTMLElementTagNameMap" in block for pair in _TAG.findall(block))
    if not (tags := [tag for tag, name in pairs if name == symbol.name]):
        return None
    types.steps = 0
    members = types.expand(("ref", symbol.name, []), Scope(symbol.table.key, {}))
    props = {
        name: one.copy()
        for name, one in members.items()
        if not (one.get("static") or (one["type"] or "(").startswith("("))
    }
    for prop in props.values():
        prop["required"] = False
    return entry_of(Signature("custom-element", props), []) | {"tags": tags}
