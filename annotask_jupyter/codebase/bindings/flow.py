"""Follows a value through one file: from an expression to the one around it, from a variable to its reads.

It takes no account of the order of statements, so a variable that is ever given the value holds it.
"""

import re
from collections import deque
from collections.abc import Iterator

from tree_sitter import Node

from annotask_jupyter.codebase.bindings import syntax
from annotask_jupyter.codebase.bindings.document import Document, Variable, jsx_sink
from annotask_jupyter.codebase.bindings.syntax import CALL
from annotask_jupyter.codebase.bindings.traces import (
    LONGEST_PATH,
    Event,
    Exported,
    Handed,
    Provided,
    Shown,
    Trace,
)
from annotask_jupyter.codebase.bindings.translation import FEEDS_CHILDREN, TAG, TEXT
from annotask_jupyter.codebase.facts.data.file import FUNCTIONS, bare
from annotask_jupyter.codebase.facts.source import field, text

_SAME_VALUE = frozenset(
    f"{kind}_expression" for kind in ("parenthesized", "as", "satisfies", "non_null", "await", "sequence")
)
_DERIVED = ("unary_expression", "template_substitution", "template_string", "computed_property_name")
_COMPARISONS = ("===", "!==", "==", "!=", "<", ">", "<=", ">=", "in", "instanceof", "+", "-", "*", "/")
_MAPS = ("map", "flatMap", "then")
_VISITS = (*_MAPS, "forEach", "filter", "find", "findLast", "some", "every", "sort", "toSorted", "subscribe")
_MUTATES = ("push", "unshift", "splice", "add", "set", "update", "setState", "$patch")
_KEEPS_SHAPE = re.compile(
    r"\$?(?:state|derived|raw|by)|(?:shallow)?[rR](?:ef|eactive)|(?:storeT|t)oRefs?|readonly|unref|computed|all"
    r"|use(?:State|Memo|Callback|Ref|Context)?|create(?:Memo|Signal)?|define\w+|withDefaults|writable"
    r"|resolve|freeze|map|then"
)
_CLIENT = re.compile(r"\w*(?:[rR]equest|[hH]ttp|[aA]pi|[qQ]uery)Client|axios\w*|http")
_VUE_OPTIONS = ("setup", "data", "computed", "methods")


class Flow:
    def __init__(self, document: Document, requests: frozenset[str]) -> None:
        """`requests` are functions whose result is their own data, whatever their arguments are made of."""
        self.document, self._requests = document, requests
        self._pending = deque[tuple[Node, Trace]]()
        self._seen: set[tuple[Node | Variable, Trace]] = set()
        self._stored: list[tuple[Variable, Trace]] = []
        self._events: list[Event] = []

    def steps(self) -> Iterator[Event | None]:
        """None for a step that found nothing, so that the caller can stop at any."""
        while self._events or self._pending or self._stored:
            if self._events:
                yield self._events.pop()
            elif self._pending:
                yield self._climb(*self._pending.popleft())
            else:
                variable, trace = self._stored.pop()
                for name in self.document.mentions(variable):
                    if self.document.variable(name) == variable:
                        self.reach(name, trace._replace(through=text(name)))
                    yield None

    def reach(self, node: Node | None, trace: Trace) -> None:
        if node and (node, trace) not in self._seen:
            self._seen.add((node, trace))
            self._pending.append((node, trace))

    def store(self, variable: Variable, trace: Trace) -> None:
        if (variable, trace := trace._replace(through=variable.name)) in self._seen:
            return
        self._seen.add((variable, trace))
        self._stored.append((variable, trace))
        if variable.scope is not None:
            if variable.scope.type == "variable_declarator":  # a store's `this`
                self.assign(field(variable.scope, "name"), trace)
            return
        declared = self.document.declaration(variable)
        if declared and syntax.is_exported(declared) and self.document.analyzer == "jsx":
            is_default = text(declared.parent).startswith("export default")
            self._events.append(Exported("default" if is_default else variable.name, trace.path))
        # With Vue's options, `this.name` in the script is `name` in the template.
        if self.document.suffix == ".vue" and not declared:
            if variable.name != "this":
                self.store(Variable(None, "this"), trace.inside(variable.name))
            elif trace.path and len(trace.path) < LONGEST_PATH:
                self.store(Variable(None, trace.path[0]), trace.at(trace.path[1:]))

    def assign(self, pattern: Node | None, trace: Trace) -> None:
        for target, path in syntax.targets(pattern, trace.path):
            name, keys = syntax.root_of(target)
            # What a client fetches is not made of the address and the token that it was given.
            if name and not (trace.through and _CLIENT.fullmatch(text(name))):
                self.store(self.document.variable(name), trace.at((*keys, *path)))

    def hand(self, function: Node | None, place: int, trace: Trace) -> None:
        """Gives it to a function as an argument."""
        if (function := bare(function)) and function.type == "identifier":
            variable = self.document.variable(function)
            declared = self.document.declaration(variable)
            pair = field(declared, "name")
            if pair and pair.type == "array_pattern" and text(pair.named_child(0)) != variable.name:
                self.assign(pair.named_child(0), trace.returned())  # `const [state, setState] = …`
            elif defined := self.document.function(variable):
                self.hand(defined, place, trace._replace(argument_of=defined))
            elif syntax.may_keep(variable.name):
                self._events.append(Handed(function, place, trace.path))
        elif function and function.type in FUNCTIONS:
            for parameter in syntax.parameters(function)[place : place + 1]:
                self.assign(parameter, trace)

    def _climb(self, node: Node, trace: Trace) -> Event | None:
        if not (outer := node.parent):
            return None
        kind = outer.type
        if kind in _SAME_VALUE or kind == "spread_element":
            self.reach(outer, trace)
        elif kind in _DERIVED:
            self.reach(outer, trace.at(()))
        elif kind in ("binary_expression", "ternary_expression"):
            self._operand(node, outer, trace)
        elif kind in ("member_expression", "subscript_expression"):
            self._member(node, outer, trace)
        elif kind in ("call_expression", "new_expression"):
            self.reach(outer, trace.returned())
        elif kind == "arguments" and outer.parent:
            self._argument(outer.parent, syntax.parts(outer).index(node), trace)
        elif kind in ("pair", "object", "array"):
            self._literal(node, outer, trace)
        elif kind == "return_statement" or (kind == "arrow_function" and node == field(outer, "body")):
            self._return(syntax.function_around(node), trace)
        elif kind in ("jsx_expression", "expression_statement"):
            return self._show(outer, trace)
        elif kind in syntax.TAGS and not trace.path:
            return Shown(jsx_sink(outer, TAG, text(node)), trace)
        elif kind in ("export_statement", "export_specifier"):
            return self._export(text(field(outer, "alias") or field(outer, "name")) or "default", trace)
        elif node in (field(outer, "value"), field(outer, "right")):
            self._give(outer, trace.at(syntax.item_of(trace.path)) if kind == "for_in_statement" else trace)
        return None

    def _give(self, outer: Node, trace: Trace) -> None:
        if outer.type.endswith("field_definition"):
            name = text(field(outer, "name") or field(outer, "property"))
            self.store(Variable(outer.parent, "this"), trace.inside(name))
        else:
            self.assign(field(outer, "name") or field(outer, "left") or field(outer, "pattern"), trace)

    def _operand(self, node: Node, outer: Node, trace: Trace) -> None:
        operator = text(field(outer, "operator"))
        decides = node == field(outer, "condition") or (operator == "&&" and node == field(outer, "left"))
        if not decides:
            self.reach(outer, trace.at(()) if operator in _COMPARISONS else trace)
        elif not trace.path and not any(map(syntax.is_markup, outer.named_children)):
            self.reach(outer, trace)

    def _member(self, node: Node, outer: Node, trace: Trace) -> None:
        index, call = field(outer, "index"), outer.parent
        key = syntax.key_of(index or field(outer, "property"))
        if node == index:
            self.reach(outer, trace.at(()))
        elif index and index.type not in ("string", "number"):
            self.reach(outer, trace.at(trace.path[1:]))
        elif call and outer == field(call, "function") and trace.path[:1] != (key,):
            self._method(call, key, trace)
        elif (path := syntax.under(trace.path, key)) is not None:
            self.reach(outer, trace.at(path))

    def _method(self, call: Node, name: str, trace: Trace) -> None:
        callback = syntax.first_argument(call)
        if name in (*_VISITS, "reduce"):
            item = trace if name in ("then", "subscribe") else trace.at(syntax.item_of(trace.path))
            self.hand(callback, int(name == "reduce"), item)
        if name in _MAPS and callback and callback.type in FUNCTIONS:
            for tag in syntax.returned_tags(callback) if not trace.path else ():
                self._events.append(Shown(jsx_sink(tag, TEXT, trace.through), trace))
        elif not trace.path or name in (*_VISITS, "slice", "concat", "catch", "finally", "getState"):
            self.reach(call, trace)

    def _argument(self, call: Node, place: int, trace: Trace) -> None:
        callee, name = bare(field(call, "function")), syntax.callee_name(call)
        receiver, given = field(callee, "object"), syntax.parts(field(call, "arguments"))
        if name in self._requests and not receiver:
            return
        if receiver and name in _MUTATES:
            state = trace.returned()
            self.assign(receiver, state.inside("state") if text(receiver) == "this" else state)
        elif text(callee) == "Object.assign" and place:
            self.assign(given[0], trace)
        elif name in ("watch", "derived") and not place and len(given) > 1:
            self.hand(given[1], 0, trace.returned())
        elif name in ("provide", "setContext") and place == 1:
            self._events.append(Provided(given[0], trace.path))
        elif callee and receiver and syntax.may_keep(name):
            self._events.append(Handed(callee, place, trace.path))
        else:
            self.hand(callee, place, trace)
        if name == "defineStore" and trace.path[:1] in (("getters",), ("actions",)):
            self.reach(call, trace.at(trace.path[1:2] + trace.path[2 + (trace.path[0] == "getters") :]))
        elif _KEEPS_SHAPE.fullmatch(name):
            kept = trace if name == "useCallback" else trace.returned()
            is_dependency = place > 0 and name.startswith("use")
            self.reach(None if is_dependency else call, kept.inside("0") if name == "useState" else kept)
        elif not syntax.is_incidental(trace.path, name):
            self.reach(call, trace.at(()))

    def _literal(self, node: Node, outer: Node, trace: Trace) -> None:
        if outer.type == "pair":
            self.reach(outer.parent, trace.inside(syntax.key_of(field(outer, "key"))))
        elif node.type == "spread_element":
            self.reach(outer, trace)
        elif outer.type == "array":
            self.reach(outer, trace.inside(str(syntax.parts(outer).index(node))))
        else:
            self.reach(outer, trace.inside(syntax.key_of(field(node, "name") or node)))

    def _return(self, function: Node | None, trace: Trace) -> None:
        if function is None or function == trace.argument_of:
            return
        is_getter = function.type == "method_definition" and function.children[0].type == "get"
        result, name = trace if is_getter else trace.inside(CALL), field(function, "name")
        if function.type.endswith("declaration") and function.parent:
            self.store(self.document.variable(function, text(name)), result)
        elif function.parent and function.parent.type == "class_body":
            self.store(Variable(function.parent, "this"), result.inside(text(name)))
        else:
            self.reach(function, result)

    def _show(self, holder: Node, trace: Trace) -> Event | None:
        if not (sink := self.document.sink(holder)):
            return None
        if holder.type == "jsx_expression" and FEEDS_CHILDREN.fullmatch(sink.prop):
            for function in syntax.function_children(holder):
                self.hand(function, 0, trace)
        return Shown(sink, trace)

    def _export(self, name: str, trace: Trace) -> Event | None:
        if self.document.analyzer == "jsx":
            return Exported(name, trace.path)
        if trace.path[:1] and trace.path[0] in _VUE_OPTIONS:
            member = trace.at(trace.path[1:]).returned()
            if member.path:
                self.store(Variable(None, member.path[0]), member.at(member.path[1:]).returned())
        return None
