"""Classifies a Python call that makes an element, as with Streamlit, Dash or ipywidgets."""

from tree_sitter import Node

from annotask_jupyter.codebase.bindings import syntax
from annotask_jupyter.codebase.bindings.classify import verdicts
from annotask_jupyter.codebase.bindings.classify.verdicts import NoElement, Verdict, Words
from annotask_jupyter.codebase.bindings.directives import Loop
from annotask_jupyter.codebase.facts import python
from annotask_jupyter.codebase.facts.data.file import ancestors, line_of
from annotask_jupyter.codebase.facts.source import Source, field, parse, text
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.redaction import redact_source

_TEXT_KEYWORDS = ("children", "label", "body", "description")


def _name(call: Node) -> str:
    callee = field(call, "function")
    return text(field(callee, "attribute") or callee)


def _is_element(node: Node) -> bool:
    inner = field(node, "body") if node.type == "list_comprehension" else node
    return (
        inner is not None
        and inner.type == "call"
        and _name(inner)[:1].isupper()
        and _name(inner) != "DataFrame"
    )


def _words(node: Node) -> list[Words]:
    found, pending = [], [node]
    while pending:
        one = pending.pop()
        is_sum = one.type == "binary_operator" and text(field(one, "operator")) == "+"
        if is_sum or one.type in ("list", "string", "concatenated_string", "parenthesized_expression"):
            pending += reversed(syntax.parts(one))
        elif one.type not in ("string_start", "string_end") and not _is_element(one):
            source = text(one) if one.type in ("string_content", "interpolation") else f"{{{text(one)}}}"
            is_literal = verdicts.is_constant(one)
            found.append(Words(text(one) if is_literal else source, is_literal))
    return found


def _prop(name: str, value: Node) -> Json:
    is_literal = verdicts.is_constant(value)
    if is_literal and value.type == "string":
        return verdicts.literal(name, "".join(map(text, value.named_children[1:-1])))
    return verdicts.coded(name, text(value), is_literal)


def _loop(call: Node) -> Loop | None:
    inner = call
    for outer in ancestors(call):
        is_body = inner == field(outer, "body")
        clauses = [one for one in outer.named_children if one.type == "for_in_clause"] if is_body else []
        if clauses or (is_body and outer.type == "for_statement"):
            head = clauses[-1] if clauses else outer
            return Loop(text(field(head, "right")), text(field(head, "left")))
        if is_body and outer.type == "while_statement":
            return Loop(text(field(outer, "condition")))
        inner = outer
    return None


def _call(source: Source, line: int, name: str | None) -> Node:
    """The page's tag need not be the function's name: Streamlit's `title` makes a `heading`."""
    calls = [node for node in syntax.on_line([source.scripts[0].root], line) if node.type == "call"]
    widgets = {one[1] for one in facts["widgets"]} if (facts := python.extract(source)) else set()
    if not calls:
        raise NoElement(line, "call")

    def rank(call: Node) -> tuple[bool, bool, bool, int]:
        is_named, starts = _name(call).lower() == (name or "").lower(), line_of(call) == line
        return is_named, _name(call) in widgets, starts, -call.start_byte if starts else call.start_byte

    return max(calls, key=rank)


def _without_passwords(call: Node) -> Node:
    """One that is given by position is known only in the whole call."""
    if (safe := redact_source(text(call))) == text(call):
        return call
    data = safe.encode()
    found = parse("python", data).descendant_for_byte_range(0, len(data))
    return found if found and found.type == "call" else call


def classify(source: Source, line: int, name: str | None) -> Verdict:
    call = _call(source, line, name)
    props: list[Json] = []
    words: list[Words] | None = None
    listed = field(_without_passwords(call), "arguments")
    given = syntax.parts(listed) if listed and listed.type == "argument_list" else [*filter(None, [listed])]
    for place, one in enumerate(given, 1):
        keyword = text(field(one, "name")) if one.type == "keyword_argument" else ""
        value = (field(one, "value") if keyword else None) or one
        if one.type.endswith("_splat"):
            props.append(verdicts.spread(text(one).lstrip("*")))
        elif words is None and (keyword in _TEXT_KEYWORDS or (place == 1 and not keyword)):
            words = _words(value)
        else:
            props.append(_prop(keyword or f"argument {place}", value))
    return Verdict(_name(call), props, verdicts.text_of(words or []), _loop(call))
