"""Where a value enters a file: as a prop, from a route's loader, or as the result of a request."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from annotask_jupyter.codebase.bindings import syntax
from annotask_jupyter.codebase.bindings.document import Document, Variable
from annotask_jupyter.codebase.bindings.flow import Flow, Trace
from annotask_jupyter.codebase.facts.data.file import ancestors, field, line_of
from annotask_jupyter.codebase.facts.source import text

_REQUEST = re.compile(
    r"(?i).*(?:fetch|request|axios|ajax|swr|query|mutat|subscri|eventsource).*|\$?(?:get|post|put|patch|del)\w*"
)


def _default_export(document: Document) -> Node | None:
    exported = (one for one in document.statements if one.type == "export_statement")
    return next((one for one in exported if one.children[1].type == "default"), None)


def _jsx_props(flow: Flow, name: str, trace: Trace) -> bool:
    document = flow.document
    defined = document.declaration(Variable(None, name))
    if name == "default" and (statement := _default_export(document)):
        defined = field(statement, "declaration") or field(statement, "value")
    for _ in range(3):  # `export default memo(Card)`
        if (defined := syntax.unwrapped(field(defined, "value") or defined)) and defined.type == "identifier":
            defined = document.declaration(document.variable(defined))
    if defined and defined.type.startswith("class"):
        flow.store(Variable(field(defined, "body"), "this"), trace.inside("props"))
    elif function := syntax.function_in(defined):
        flow.hand(function, 0, trace._replace(argument_of=function))
    else:
        return False
    return True


def _setup_functions(document: Document) -> Iterator[Node]:
    options = syntax.unwrapped(field(_default_export(document), "value"))
    for one in syntax.parts(options):
        if text(field(one, "name") or field(one, "key")) == "setup":
            yield field(one, "value") or one


def props(flow: Flow, component: str, trace: Trace) -> bool:
    """`trace` is for all its props as one object. False if the component is not found."""
    document = flow.document
    if document.analyzer == "jsx":
        return _jsx_props(flow, component, trace)
    for holder in ("defineProps", "$props", "$$props"):
        flow.store(Variable(None, holder), trace)
    for function in _setup_functions(document):
        flow.hand(function, 0, trace)
    if not trace.path:
        return True
    variable, value = Variable(None, trace.path[0]), trace.at(trace.path[1:])
    declared = document.declaration(variable)
    if syntax.is_exported(declared) if declared else document.suffix == ".vue":
        flow.store(variable, value)
    for macro in document.reads(Variable(None, "defineModel")):
        first = next(iter(syntax.parts(field(macro.parent, "arguments"))), None)
        if variable.name == (syntax.key_of(first) if first and first.type == "string" else "modelValue"):
            flow.reach(macro.parent, value)
    return True


def loaded(flow: Flow, loader: str) -> None:
    """The page gets what its loader returned."""
    document = flow.document
    if document.suffix == ".svelte":
        props(flow, "default", Trace(("data",)))
    elif loader.endswith("Props"):
        props(flow, "default", Trace())
    else:
        flow.store(Variable(None, "useLoaderData"), Trace())
        flow.store(Variable(None, "Route"), Trace(("useLoaderData",)))
        props(flow, "default", Trace(("loaderData",)))


def request(flow: Flow, line: int, via: str) -> None:
    """The call that starts on a line."""
    document = flow.document
    starting = (node for node in syntax.on_line(document.scripts, line) if line_of(node) == line)
    calls = [node for node in starting if node.type in ("call_expression", "new_expression")]
    named = [call for call in calls if syntax.callee_name(call) == via.rpartition(".")[2]]
    likely = [call for call in calls if _REQUEST.fullmatch(syntax.callee_name(call))]
    for call in (named or likely or calls)[:1]:
        flow.reach(call, Trace(through=via))
    if not calls and len(document.roots) > len(document.scripts):
        # In the markup, as in `{#await fetch(…)}`.
        for read in document.reads(Variable(None, via)):
            if document.roots[-1] in ancestors(read):
                flow.reach(read, Trace(through=via))
