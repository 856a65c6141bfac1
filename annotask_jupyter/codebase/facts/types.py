"""A TypeScript type as plain data, which `type_members.Resolver` expands across files."""

import re
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from annotask_jupyter.codebase.facts.jsdoc import Doc, doc_before
from annotask_jupyter.codebase.facts.source import text
from annotask_jupyter.codebase.facts.type_members import Definition, Member, Shape

MAX_TYPE_CHARACTERS = 300
DECLARATIONS = ("interface_declaration", "type_alias_declaration")

_NOISE = re.compile(
    r"""/\*.*?(?:\*/|\Z)|(?<!\S)//[^\n]*|\bimport(?:\(["'][^"'\n]*["']\)|\$\d+)\.""", re.DOTALL
)
_NOT_PUBLIC = re.compile(r"(?:private|protected)$")
_NAMED = ("type_identifier", "nested_type_identifier", "identifier", "member_expression")
_FIELDS = ("property_signature", "method_signature", "public_field_definition")
_CALLS = dict.fromkeys(("function_type", "function_signature", "function_declaration"), "call")
_CALLS |= dict.fromkeys(("call_signature", "method_signature"), "call")
_CALLS |= dict.fromkeys(("constructor_type", "construct_signature"), "new")


def tidy(written: str) -> str:
    """A type's text on one line, without comments, and not too long."""
    line = " ".join(_NOISE.sub("", written[: 20 * MAX_TYPE_CHARACTERS]).split()).lstrip(":?| ")
    return line if len(line) <= MAX_TYPE_CHARACTERS else line[: MAX_TYPE_CHARACTERS - 1] + "…"


def _parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _operands(node: Node) -> list[Node]:
    """`a | b | c` nests to the left, as deep as it is long."""
    found, kind = [], node.type
    while node.type == kind:
        node, *rest = _parts(node)
        found += rest
    return [node, *reversed(found)]


def shape_of(node: Node | None, deep: bool = False) -> Shape:
    """`node` is a type or its annotation. With `deep`, members have `inner`, which cannot be marshalled."""
    if node is None:
        return None
    kind, field = node.type, node.child_by_field_name
    if kind in _NAMED:
        return "ref", text(node), []
    if kind == "generic_type":
        return "ref", text(field("name")), [shape_of(one, deep) for one in _parts(field("type_arguments"))]
    if kind in ("object_type", "interface_body", "class_body"):
        return _body(node, deep)
    if kind in ("intersection_type", "union_type"):
        return "any" if kind == "union_type" else "all", [shape_of(one, deep) for one in _operands(node)]
    if kind in _CALLS:
        given = [shape_of(one.child_by_field_name("type"), deep) for one in _parts(field("parameters"))]
        returned = field("return_type") or field("type")
        return _CALLS[kind], given, shape_of(returned, deep), parameters_of(node, deep)
    if kind == "conditional_type":
        return "any", [shape_of(field(branch), deep) for branch in ("consequence", "alternative")]
    if not (parts := _parts(node)):
        return None
    if kind == "literal_type":
        if parts[0].type == "null":
            return ("null",) if deep else None
        return ("literal", text(node)[1:-1]) if parts[0].type == "string" else None
    if kind == "type_query":
        return "ref", "typeof " + text(parts[0]).partition("<")[0], []
    if kind == "lookup_type":
        return "index", shape_of(parts[0], deep), shape_of(parts[-1], deep)
    if kind == "index_type_query":
        return "keys", shape_of(parts[0], deep)
    is_wrapper = kind.endswith("annotation") or kind in ("parenthesized_type", "default_type", "constraint")
    return shape_of(parts[0], deep) if is_wrapper else None


def _member(name: str, written: str, required: bool, doc: Doc) -> Member:
    return {
        "name": name,
        "type": tidy(written) or None,
        "required": required,
        "description": doc.description,
        "default": doc.default,
        "deprecated": doc.deprecated,
    }


def _field(node: Node, deep: bool) -> Member | None:
    name, annotation = node.child_by_field_name("name"), node.child_by_field_name("type")
    if name is None or name.type not in ("property_identifier", "string") or (doc := doc_before(node)).hidden:
        return None
    if node.type != "property_signature" and _NOT_PUBLIC.match(text(node.children[0])):
        return None
    if node.type == "method_signature":
        returned = text(node.child_by_field_name("return_type")).lstrip(": ") or "void"
        written = f"{text(node.child_by_field_name('parameters'))} => {returned}"
    else:
        written = text(annotation)
    is_optional = (after := name.next_sibling) is not None and after.type == "?"
    member = _member(text(name).strip("'\""), written, not is_optional, doc)
    if deep:
        member["static"] = node.children[0].type == "static"
        member["inner"] = partial(shape_of, node if node.type in _CALLS else annotation, True)
    return member


def _events(signature: Node) -> list[Member]:
    """Vue's `(e: 'change', id: number): void` reads as its other form, `change: [id: number]`."""
    first, *rest = _parts(signature.child_by_field_name("parameters")) or [signature]
    written = text(first.child_by_field_name("type"))
    names = re.findall(r"""["']([^"']+)["']""", written) if written.lstrip(":| \r\n")[:1] in "'\"" else []
    return [_member(name, f"[{', '.join(map(text, rest))}]", True, doc_before(signature)) for name in names]


def _body(body: Node, deep: bool) -> Shape:
    members: list[Member] = []
    others: list[Shape] = []
    for node in body.named_children:
        if node.type in _FIELDS:
            members += filter(None, [_field(node, deep)])
        elif node.type == "call_signature" and (events := _events(node)):
            members += events
        elif node.type in _CALLS:
            others.append(shape_of(node, deep))
        elif node.type == "index_signature" and (clause := _parts(node)[0]).type == "mapped_type_clause":
            value = node.child_by_field_name("type")
            model = _member("", text(value), not text(value).startswith(("?", "+?")), Doc())
            if deep:
                model["inner"] = partial(shape_of, value, True)
            others.append(("mapped", shape_of(clause.child_by_field_name("type"), deep), model))
    return ("all", [("members", members), *others]) if others else ("members", members)


def parameters_of(node: Node, deep: bool = False) -> list[tuple[str, Shape]]:
    """Its type parameters, each with what stands in when it is not given: its default, else its bound."""
    fields = (one.child_by_field_name for one in _parts(node.child_by_field_name("type_parameters")))
    return [(text(field("name")), shape_of(field("value") or field("constraint"), deep)) for field in fields]


def definition_of(declaration: Node, deep: bool = False) -> Definition:
    """`declaration` is of an interface or an alias."""
    field = declaration.child_by_field_name
    shape = shape_of(field("value") or field("body"), deep)
    if clause := next((one for one in declaration.children if one.type == "extends_type_clause"), None):
        shape = "all", [shape, *(shape_of(parent, deep) for parent in _parts(clause))]
    return parameters_of(declaration, deep), shape


def declarations(root: Node) -> Iterator[tuple[str, Node]]:
    """The interfaces and aliases at the top of a module, by name."""
    for node in root.children:
        while node.type in ("export_statement", "ambient_declaration") and node.named_child_count:
            node = node.child_by_field_name("declaration") or node.named_children[0]
        if node.type in DECLARATIONS:
            yield text(node.child_by_field_name("name")), node
