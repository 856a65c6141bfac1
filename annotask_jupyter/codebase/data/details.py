"""The definition of a data source."""

import re

from tree_sitter import Node

from annotask_jupyter.codebase import excerpts
from annotask_jupyter.codebase.data import catalog
from annotask_jupyter.codebase.data.graph import behind
from annotask_jupyter.codebase.data.queries import GetDetails
from annotask_jupyter.codebase.facts.data.file import FUNCTIONS, bare, line_of
from annotask_jupyter.codebase.facts.source import Source, field, text
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python import data as python
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.redaction import redact_source

_MOST_LISTED, _LONGEST_SIGNATURE = 30, 500
_BUILT_IN = frozenset(("Promise", "Array", "Record", "Partial", "Omit", "Pick", "Readonly", "ReturnType"))
_PLACE = ("name", "kind", "file", "line", "cell", "method", "endpoint")
_DEFINITIONS = (*FUNCTIONS, "variable_declarator", "pair", "call_expression")


def _brief(entries: list[Json]) -> list[Json]:
    return [{key: one[key] for key in _PLACE if key in one} for one in entries[:_MOST_LISTED]]


def _one_line(code: str) -> str:
    return redact_source(" ".join(code[: 4 * _LONGEST_SIGNATURE].split()))[:_LONGEST_SIGNATURE]


def _definition(root: Node, entry: Json) -> Node | None:
    """The outermost node that starts on the entry's line and defines or calls something."""
    row, pending = entry["line"] - 1, [root]
    wanted = ("call_expression", "new_expression") if "display_name" in entry else _DEFINITIONS
    while pending:
        node = pending.pop()
        if line_of(node) == entry["line"] and node.type in wanted:
            return node
        pending += [one for one in node.named_children if one.start_point[0] <= row <= one.end_point[0]][::-1]
    return None


def _typing(node: Node) -> Json:
    value = bare(field(node, "value")) or node
    start, end = node.start_byte, (field(value, "body") or field(value, "arguments") or value).start_byte
    head = (node.text or b"")[: end - start if end > start and value.type != node.type else None]
    if body := field(value, "body"):
        head = (node.text or b"")[: body.start_byte - start]
    signature = _one_line(head.decode(errors="replace")).removesuffix("=>").removesuffix(":").strip()
    returned = text(field(value, "return_type") or field(node, "type")).lstrip(": ")
    typed = [returned, text(field(value, "parameters")), text(field(value, "type_arguments"))]
    if value.type in FUNCTIONS or not returned:
        typed += re.findall(r"\w<([^()\n]{1,200})>\(", text(value))
    names = re.findall(r"(?<![\w.'\"])[A-Z][\w.]*[a-z]\w*", " ".join(typed))
    return {
        "signature": signature,
        "return_type": _one_line(returned),
        "referenced_types": [name for name in dict.fromkeys(names) if name not in _BUILT_IN][:_MOST_LISTED],
    }


def _describe(code: Code, entry: Json, radius: int) -> Json:
    file = entry["file"]
    roots = [script.root for script in Source(file, code.read(file)).scripts]
    node = next(filter(None, (_definition(root, entry) for root in roots)), None)
    excerpt, start, end = excerpts.around(code, file, None, entry["line"], radius)
    imports = [one for root in roots for one in root.children if one.type == "import_statement"]
    siblings = [one for one in catalog.entries(code) if one["file"] == file and one is not entry]
    linked = catalog.node_of(code, entry)
    optional = (_typing(node) if node else {}) | {
        "endpoints": _brief([one.entry for one in behind(linked)]) if linked else None
    }
    return {
        **_brief([entry])[0],
        **{key: value for key, value in optional.items() if value},
        "resolved_by": "tree-sitter",
        "confidence": "medium" if entry.get("dynamic_endpoint") and not entry.get("endpoint") else "high",
        "body_excerpt": excerpt,
        "excerpt_start_line": start,
        "excerpt_end_line": end,
        "imports": [_one_line(text(one)) for one in imports[:_MOST_LISTED]],
        "siblings": _brief(sorted(siblings, key=lambda one: one["line"])),
    }


def details(code: Code, args: GetDetails) -> Json:
    found = catalog.find(code, args.name, args.kind, args.file, args.method, args.line)
    if not found:
        return {"error": "not_found", "name": args.name}
    if len(found) > 1:
        return {"error": "ambiguous", "name": args.name, "candidates": _brief(found)}
    if found[0]["language"] == "python":
        return python.details(code, found[0], args.context_lines)
    return _describe(code, found[0], args.context_lines)
