"""Which cells define the names that a cell reads. It reads the code and never runs it."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from annotask_jupyter.core.python_source import parse_python
from annotask_jupyter.notebooks.cells import Cell

_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun", "debug")
_LINE_RULES = (
    (re.compile(r"^(\s*)%(?:time|timeit|prun)\b(?:\s+-\w+(?:\s+\d+)?)*\s+"), r"\1"),
    (re.compile(r"^(\s*[\w.,\s()\[\]]+=)\s*%time\s+"), r"\1 "),
    (re.compile(r"^(\s*[\w.,\s]+=)\s*[!%].*"), r"\1 None"),
    (re.compile(r"^(\s*)(?:(?:!(?!=)|%[A-Za-z]|\?).*|[\w.]+\?{1,2}\s*)$"), r"\1pass"),
)
_MUTATORS = frozenset(
    {"append", "extend", "insert", "add", "update", "pop", "remove", "clear", "sort", "reverse", "setdefault"}
    | {"fit", "partial_fit", "compile", "load_state_dict", "use", "seed"}
)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_ANYTHING = "*"


@dataclass
class Names:
    reads: set[str] = field(default_factory=set)
    """Read before the cell itself defines them."""
    defines: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    """Changed in place or only on some paths, so an earlier definition matters too."""
    imports: set[str] = field(default_factory=set)


def parse(source: str) -> ast.Module | None:
    """Magics become plain Python on the same lines. None if it is no Python even then."""
    lines = source.split("\n")
    if magic := re.match(r"\s*%%(\w+)", source):
        if magic[1] not in _PYTHON_CELL_MAGICS:
            return ast.Module([], [])
        lines[magic[0].count("\n")] = ""
    plain = list(lines)
    for pattern, replacement in _LINE_RULES:
        plain = [pattern.sub(replacement, line) if len(line) < 2000 else line for line in plain]
    for candidate in (lines, plain):
        try:
            return parse_python("\n".join(candidate))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def _root(node: ast.AST) -> str | None:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a statement that are in the notebook's own scope, and the scopes directly inside it."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES + _COMPREHENSIONS):
            pending.extend(ast.iter_child_nodes(node))


def _free_names(scope: ast.AST) -> set[str]:
    nodes = list(ast.walk(scope))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    bound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {name.id for name in names} - bound


def _statement(statement: ast.stmt) -> Names:
    found = Names()
    name: str | None
    for node in _top_level(statement):
        if isinstance(node, _SCOPES + _COMPREHENSIONS):
            found.reads |= _free_names(node)
            found.defines |= {node.name} if hasattr(node, "name") else set()
        elif isinstance(node, ast.Name):
            (found.reads if isinstance(node.ctx, ast.Load) else found.defines).add(node.id)
        elif isinstance(node, ast.alias):
            found.defines.add(name := node.asname or node.name.partition(".")[0])
            found.imports.add(name)
        elif isinstance(node, ast.AugAssign) and (name := _root(node.target)):
            found.reads.add(name)
        elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
            found.changes |= {name} if (name := _root(node)) else set()
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            in_place = node.func.attr in _MUTATORS or any(word.arg == "inplace" for word in node.keywords)
            found.changes |= {name} if in_place and (name := _root(node.func)) else set()
    return found


def _gather(statements: Sequence[ast.AST], names: Names, known: set[str], *, certain: bool) -> None:
    for statement in statements:
        inner = [
            child
            for child in ast.iter_child_nodes(statement)
            if isinstance(child, ast.stmt | ast.ExceptHandler | ast.match_case)
        ]
        if inner and not isinstance(statement, _SCOPES):
            head = [child for child in ast.iter_child_nodes(statement) if child not in inner]
            _gather([*head, *inner], names, known, certain=certain and isinstance(statement, ast.With))
            continue
        found = _statement(statement)  # type: ignore[arg-type]
        if isinstance(statement, ast.Name) and isinstance(statement.ctx, ast.Store):
            found.reads.clear()
        names.reads |= found.reads - known
        names.changes |= found.changes | (set() if certain else found.defines)
        names.defines |= found.defines if certain else set()
        names.imports |= found.imports
        known |= found.defines


def names_of(cell: Cell) -> Names:
    names = Names()
    if cell.type != "code":
        return names
    if tree := parse(cell.source):
        _gather(tree.body, names, set(), certain=True)
    else:
        # A cell with a syntax error is the one most likely to be pinned.
        names.reads = set(re.findall(r"(?<![\w.])[^\W\d]\w*", cell.source))
        names.changes = set(re.findall(r"^([^\W\d]\w*)\s*=(?!=)", cell.source, re.MULTILINE))
    return names


def modules_of(cell: Cell) -> Iterator[str]:
    """The dotted names that a cell may import as modules."""
    for node in ast.walk(parse(cell.source) or ast.Module([], [])):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


class Graph:
    """For each cell, the earlier cells that it takes names from."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.needs: dict[Cell, dict[Cell, set[str]]] = {}
        makers: dict[str, list[Cell]] = {}
        for cell in cells:
            names, needs = names_of(cell), self.needs.setdefault(cell, {})
            for name in names.reads:
                unknown = name not in makers and not hasattr(builtins, name)
                for maker in makers.get(_ANYTHING if unknown else name, []):
                    needs.setdefault(maker, set()).add(name)
            for name in names.changes | names.defines:
                replaces = name in names.defines and name != _ANYTHING
                makers[name] = [cell] if replaces else [*makers.get(name, []), cell]

    def upstream(self, cell: Cell) -> dict[Cell, set[str]]:
        """Every cell that this one depends on, nearest link first, with the names that it supplies."""
        found: dict[Cell, set[str]] = {}
        queue = [cell]
        for dependent in queue:
            for maker, names in self.needs[dependent].items():
                if maker not in found:
                    queue.append(maker)
                found.setdefault(maker, set()).update(names)
        return found


@dataclass
class Overwritten:
    """A name that a cell would read with another value than it has in a run from the top."""

    name: str
    by: Cell
    restored_by: list[Cell]


def overwritten(cells: Sequence[Cell], chosen: set[Cell]) -> list[Overwritten]:
    """What stands in the way of running only `chosen` in a kernel that ran the cells as their counts say."""
    graph, names = Graph(cells), {cell: names_of(cell) for cell in cells}
    assigned = {cell: found.defines - found.imports for cell, found in names.items()}
    ran = sorted((cell for cell in cells if cell.execution_count), key=lambda cell: cell.execution_count or 0)

    def first(running: set[Cell]) -> Overwritten | None:
        holders = {name: cell for cell in ran for name in assigned[cell]}
        for cell in filter(running.__contains__, cells):
            for name in sorted((names[cell].reads & holders.keys()) - assigned[cell]):
                makers = [maker for maker, supplied in graph.needs[cell].items() if name in supplied]
                holder = holders[name]
                expected = [maker.source for maker in makers if name in assigned[maker]]
                if expected and holder.source not in expected:
                    return Overwritten(name, holder, makers)
            holders |= dict.fromkeys(assigned[cell], cell)
        return None

    found: list[Overwritten] = []
    while (one := first(chosen)) and not chosen.issuperset(one.restored_by):
        found.append(one)
        chosen = chosen | {*one.restored_by}
    return found
