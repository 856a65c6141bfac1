"""Where a value enters a file: as a prop, from a context or a loader, or as a request's result."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from annotask_jupyter.codebase.bindings import syntax
from annotask_jupyter.codebase.bindings.document import Document, Variable
from annotask_jupyter.codebase.bindings.flow import Flow
from annotask_jupyter.codebase.bindings.syntax import Path
from annotask_jupyter.codebase.bindings.traces import Trace
from annotask_jupyter.codebase.facts.data.file import ancestors, bare, line_of
from annotask_jupyter.codebase.facts.source import field, text

INJECTORS = ("inject", "getContext")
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
        first = syntax.first_argument(macro.parent)
        if variable.name == (syntax.key_of(first) if first and first.type == "string" else "modelValue"):
            flow.reach(macro.parent, value)
    return True


def injected(flow: Flow, key: str, trace: Trace) -> bool:
    """Whether the file reads that context."""
    reads = (read for name in INJECTORS for read in flow.document.reads(Variable(None, name)))
    calls = [read.parent for read in reads if syntax.key_of(syntax.first_argument(read.parent)) == key]
    for call in calls:
        flow.reach(call, trace)
    return bool(calls)


def action(flow: Flow, store: str, name: str, place: int, trace: Trace) -> bool:
    """Whether a store has that function."""
    if not (declared := flow.document.declaration(Variable(None, store))):
        return False
    for found in re.finditer(rf"\b{re.escape(name)}\b".encode(), declared.text or b""):
        at = declared.start_byte + found.start()
        word = declared.descendant_for_byte_range(at, at + 1)
        holder = word.parent if word else None
        if function := syntax.function_in(field(holder, "value") or holder):
            flow.hand(function, place, trace._replace(argument_of=function))
            return True
    return False


def loaded_keys(document: Document, loader: str) -> list[Path]:
    """The keys of what a loader returns. An empty path stands for those that are not written out."""
    function = document.function(Variable(None, loader))
    results = [bare(field(function, "body"))]
    if function and results[0] and results[0].type == "statement_block":
        spans = (found.span() for found in re.finditer(rb"\breturn\b", function.text or b""))
        words = (
            function.descendant_for_byte_range(*(function.start_byte + at for at in span)) for span in spans
        )
        own = (
            word
            for word in words
            if word and word.type == "return" and syntax.function_around(word) == function
        )
        results = [bare(one) for word in own for one in syntax.parts(word.parent)]
    members = [
        one
        for found in results
        for one in (syntax.parts(found) if found and found.type == "object" else [None])
    ]
    return [
        (syntax.key_of(field(one, "key") or one),)
        if one and one.type.startswith(("pair", "shorthand"))
        else ()
        for one in members
    ]


def loaded(flow: Flow, loader: str, path: Path = ()) -> None:
    """The page gets what its loader returned."""
    document = flow.document
    if document.suffix == ".svelte":
        props(flow, "default", Trace(("data", *path)))
        flow.store(Variable(None, "page"), Trace(("data", *path)))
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
