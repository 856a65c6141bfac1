"""The aliases in a bundler's config, which is read and never run."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from annotask_jupyter.codebase.facts.source import Source, text

_ALIASES = re.compile(rb"""\balias["']?\s*:\s*[{\[]""")


def _strings(node: Node | None) -> list[str]:
    if node is None or node.type == "regex":
        return []
    if node.type == "string_fragment":
        return [text(node)]
    return [one for child in node.named_children for one in _strings(child)]


def _pairs(node: Node) -> dict[str, Node | None]:
    pairs = (one.child_by_field_name for one in node.named_children if one.type == "pair")
    return {text(field("key")).strip("\"'"): field("value") for field in pairs}


def aliases(source: Source) -> Iterator[tuple[str, list[str]]]:
    """A target's strings are taken for the parts of a path, as in `resolve(__dirname, "src", "ui")`."""
    for start in _ALIASES.finditer(source.data):
        node = source.scripts[0].root.descendant_for_byte_range(start.end() - 1, start.end())
        if not node or not (listed := node.parent) or listed.type not in ("object", "array"):
            continue
        rules = map(_pairs, listed.named_children) if listed.type == "array" else ()
        named = {"".join(_strings(rule.get("find"))): rule.get("replacement") for rule in rules}
        for name, value in (named | _pairs(listed)).items():
            if name and (target := "/".join(_strings(value)).removesuffix("/*").lstrip("/")):
                name = name.removesuffix("$").removesuffix("*").removesuffix("/")
                yield from ((name, [target]), (f"{name}/*", [f"{target}/*"]))
