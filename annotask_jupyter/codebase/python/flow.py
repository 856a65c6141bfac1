"""Which statement of one file gives a name the value that another statement reads."""

import dataclasses
from bisect import bisect_left, bisect_right
from collections import ChainMap
from collections.abc import MutableMapping

from tree_sitter import Node

from annotask_jupyter.codebase.facts.python import outline
from annotask_jupyter.codebase.facts.source import Source, Unusable, field, text

_MUTATORS = ("append", "extend", "update", "add", "insert", "setdefault", "add_trace", "fit")
_HEADERS = ("condition", "right", "subject")
_MAX_GIVERS = 30


@dataclasses.dataclass(eq=False)
class Step:
    """A simple statement, or the first line of a compound one."""

    cell: int
    line: int
    end: int
    scope: str
    reads: list["Read"] = dataclasses.field(default_factory=list)
    is_result: bool = False
    is_parameters: bool = False


@dataclasses.dataclass(eq=False)
class Read:
    step: Step
    line: int
    name: str
    """Dotted."""
    labels: tuple[str, ...]
    """The keywords and the keys of dicts that it stands under."""
    givers: tuple[Step, ...]


_Known = MutableMapping[str, tuple[Step, ...]]


def _key(name: str) -> str:
    """What a dotted name is remembered under. A shared object's attributes count as variables."""
    parts = name.split(".")
    return ".".join(parts[: 3 if parts[1:2] == ["session_state"] else 2 if parts[0] == "self" else 1])


class Flow:
    def __init__(self, path: str, data: bytes) -> None:
        self.steps: list[Step] = []
        self.globals: _Known = {}
        self.calls: dict[tuple[int, int], int] = {}
        """By cell and line, where the widest call that starts there ends."""
        self._members: dict[str, _Known] = {}
        self._cell = -1
        try:
            for script in Source(path, data).scripts:
                self._cell = -1 if script.cell is None else script.cell
                self._block(script.root, "", self.globals, is_sure=True)
        except (Unusable, RecursionError):
            pass  # the index lists the file with the reason
        self.reads = [read for step in self.steps for read in step.reads]
        self.by_scope: dict[str, list[Step]] = {}
        self.readers: dict[Step, list[Read]] = {}
        for step in self.steps:
            self.by_scope.setdefault(step.scope, []).append(step)
        for read in self.reads:
            if not read.givers and read.step.scope:
                owner = self._members.get(read.step.scope.rpartition(".")[0], {})
                read.givers = owner.get(_key(read.name)) or self.globals.get(_key(read.name), ())
            for giver in read.givers:
                self.readers.setdefault(giver, []).append(read)

    def at(self, cell: int, line: int, end: int = 0) -> list[Read]:
        """What a line reads, with the rest of a call that starts on it."""
        end = end or self.calls.get((cell, line), line)
        first = bisect_left(self.steps, (cell, line), key=lambda step: (step.cell, step.end))
        steps = self.steps[
            first : bisect_right(self.steps, (cell, end), key=lambda step: (step.cell, step.line))
        ]
        whole = [read for step in steps for read in step.reads]
        return [read for read in whole if line <= read.line <= end or read.step.line == line]

    def results(self, function: str) -> list[Read]:
        """What a function returns is made from. For a class, or with no return, all that it reads."""
        steps = self.by_scope.get(function, [])
        steps = [step for step in steps if step.is_result and step.reads] or steps
        return [
            read for step in (*steps, *self.by_scope.get(f"{function}.__init__", ())) for read in step.reads
        ]

    def _step(self, node: Node, scope: str, known: _Known, parts: list[Node]) -> Step:
        end = max((part.end_point.row for part in parts), default=node.start_point.row) + 1
        step = Step(self._cell, node.start_point.row + 1, end, scope)
        self.steps.append(step)
        for part in parts:
            self._read(part, step, known, ())
        return step

    def _read(self, node: Node, step: Step, known: _Known, labels: tuple[str, ...]) -> None:
        kind, line = node.type, node.start_point.row + 1
        if kind in ("identifier", "attribute") and (name := outline.dotted(node)):
            step.reads.append(Read(step, line, name, labels, known.get(_key(name), ())))
        elif kind == "attribute":
            self._read(node.children[0], step, known, labels)
        elif kind == "keyword_argument" or (kind == "pair" and node.children[0].type == "string"):
            self._read(node.children[-1], step, known, (*labels, text(node.children[0]).strip("\"'")))
        else:
            if kind == "call":
                self.calls.setdefault((step.cell, line), node.end_point.row + 1)
            for child in node.named_children:
                self._read(child, step, known, labels)

    def _bind(self, name: str, step: Step, known: _Known, *, replaces: bool) -> None:
        key = _key(name)
        known[key] = (step,) if replaces and key == name else (*known.get(key, ())[-_MAX_GIVERS:], step)
        if key.startswith("self."):
            members = self._members.setdefault(step.scope.rpartition(".")[0], {})
            members[key] = (*members.get(key, ())[-_MAX_GIVERS:], step)

    def _block(self, block: Node, scope: str, known: _Known, *, is_sure: bool) -> None:
        for node in block.named_children:
            if node.type.endswith("_definition"):
                self._function(field(node, "definition") or node, scope, known)
            elif node.type == "with_clause":
                step = self._step(node, scope, known, [node])
                for item in node.named_children:
                    for name in outline.targets(field(field(item, "value"), "alias")):
                        self._bind(name, step, known, replaces=True)
            elif node.type in outline.NESTING:
                self._compound(node, scope, known, is_sure=is_sure)
            elif node.type in ("expression_statement", "return_statement") and node.named_children:
                self._statement(node, scope, known)

    def _compound(self, node: Node, scope: str, known: _Known, *, is_sure: bool) -> None:
        if heads := [part for name in _HEADERS if (part := field(node, name))]:
            step = self._step(node, scope, known, heads)
            for name in outline.targets(field(node, "left")):
                self._bind(name, step, known, replaces=True)
        if node.type == "block" and not is_sure:
            # A branch sees its own values. After it, a name may have either.
            branch = ChainMap({}, known)
            self._block(node, scope, branch, is_sure=True)
            for name, givers in branch.maps[0].items():
                known[name] = tuple(dict.fromkeys((*known.get(name, ()), *givers)))[-_MAX_GIVERS:]
        else:
            self._block(node, scope, known, is_sure=node.type in ("block", "with_statement"))

    def _function(self, node: Node, scope: str, known: _Known) -> None:
        name = f"{scope}.{text(field(node, 'name'))}".lstrip(".")
        inner: _Known = ChainMap({}, known) if scope else {}
        if parameters := field(node, "parameters"):
            step = self._step(parameters, name, known, [])
            step.is_parameters = True
            for one in parameters.named_children:
                inner[text(one.children[0] if one.child_count else one)] = (step,)
        if body := field(node, "body"):
            self._block(body, name, inner, is_sure=True)

    def _statement(self, statement: Node, scope: str, known: _Known) -> None:
        node = statement.named_children[0]
        left, right = field(node, "left"), field(node, "right")
        if not node.type.endswith("assignment") or not left or not right:
            step = self._step(statement, scope, known, [statement])
            step.is_result = statement.type == "return_statement" or node.type == "yield"
            owner, _, method = outline.dotted(field(node, "function")).rpartition(".")
            if owner and method in _MUTATORS:
                self._bind(owner, step, known, replaces=False)
            return
        step = self._step(statement, scope, known, [right])
        replaces = node.type == "assignment" and left.type != "subscript"
        while left.type == "subscript":
            key = text(field(left, "subscript")).strip("\"'")
            for read in step.reads:
                read.labels = (key, *read.labels)
            left = left.children[0]
        for name in outline.targets(left):
            self._bind(name, step, known, replaces=replaces)
