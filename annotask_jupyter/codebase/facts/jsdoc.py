"""What a `/** */` comment says."""

import re
from typing import NamedTuple

from tree_sitter import Node

from annotask_jupyter.codebase.facts.source import text

MAX_DESCRIPTION_CHARACTERS = 400

_MARGIN = re.compile(r"^[ \t]*\*+", re.MULTILINE)
_TAG = re.compile(r"(?<!\S)@(\w+)(?![\w/-])")
_LINK = re.compile(r"\{@link\s+([^{}]*)\}|\[([^][]*)\]\(https?:[^()\s]*\)")
_APPENDIX = re.compile(r"^[ \t]*(?:#+ .*|Demos:|API:)\s*$", re.MULTILINE)
_WRAPPERS = ("export_statement", "ambient_declaration", "lexical_declaration", "variable_declaration")


class Doc(NamedTuple):
    description: str | None = None
    default: str | None = None
    deprecated: bool = False
    hidden: bool = False
    """It is marked as not for the users of the code."""


def summary(words: str) -> str | None:
    line = " ".join(_APPENDIX.split(words.lstrip("#"), 1)[0].split())
    limit = MAX_DESCRIPTION_CHARACTERS
    return (line if len(line) <= limit else line[: limit - 1] + "…") or None


def read_doc(comment: str) -> Doc:
    description, *rest = _TAG.split(_LINK.sub(r"\1\2", _MARGIN.sub("", comment[3:-2])))
    tags = dict(zip(rest[::2], rest[1::2], strict=True))
    default = tags.get("default") or tags.get("defaultValue") or ""
    return Doc(
        summary(description) or summary(tags.get("description") or tags.get("deprecated") or ""),
        summary(default.strip().strip("`")),
        "deprecated" in tags,
        not tags.keys().isdisjoint(("internal", "ignore", "private")),
    )


def doc_before(node: Node) -> Doc:
    """The comment in front of a member or a declaration, or in front of the statement that holds it."""
    while node.type.endswith(("declaration", "declarator", "function_signature")):
        if (parent := node.parent) is None or parent.type not in _WRAPPERS:
            break
        node = parent
    before = node.prev_sibling
    if before is not None and before.type == "comment" and (comment := text(before)).startswith("/**"):
        return read_doc(comment)
    return Doc()
