"""One file, parsed at most once, and only if an extractor asks for its tree."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from typing import Any, Literal, NamedTuple

from tree_sitter import Language, Node, Parser, Range

from annotask_jupyter.codebase.facts import magics
from annotask_jupyter.codebase.facts.kinds import SCRIPTS
from annotask_jupyter.core import grammar_gaps

Grammar = Literal["javascript", "typescript", "tsx", "python"]
VARIABLES = ("lexical_declaration", "variable_declaration")

_BLOCK = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<script(?=[\s>])((?:"[^"]*"|'[^']*'|[^"'>])*+)>(.*?)(?:</script\s*>|\Z)""",
    re.DOTALL,
)
_FRONT_MATTER = re.compile(rb"\s*---()(.*?)^---", re.DOTALL | re.MULTILINE)
_LANG = re.compile(rb"""\blang=["']?(\w+)""")
_SHOWN_CODE = re.compile(
    rb"^[ \t]*(`{3,}+|~{3,}+).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`|\{/\*.*?(?:\*/|\Z)", re.DOTALL | re.MULTILINE
)
_MDX_IMPORTS = re.compile(rb"^import\b.*(?:\n[ \t]*\S.*)*", re.MULTILINE)


class Unusable(Exception):
    """The file gives no facts. The message is shown to the user as the reason."""


class Script(NamedTuple):
    grammar: Grammar
    root: Node
    data: bytes
    """What the tree's positions count in: the whole file, or one cell."""
    cell: int | None = None
    """The cell's place in its notebook, from 0."""


@cache
def language(grammar: Grammar) -> Language:
    if grammar in ("typescript", "tsx"):
        return Language(getattr(import_module("tree_sitter_typescript"), f"language_{grammar}")())
    return Language(import_module(f"tree_sitter_{grammar}").language())


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def parse(grammar: Grammar, data: bytes, start: int = 0, end: int | None = None) -> Node:
    """The tree of `data[start:end]`, with the positions and lines of the whole."""
    parser = Parser(language(grammar))
    if end is not None:
        first, last = ((data.count(b"\n", 0, at), at - data.rfind(b"\n", 0, at) - 1) for at in (start, end))
        parser.included_ranges = [Range(first, last, start, end)]
    root = parser.parse(data).root_node
    if root.has_error and grammar != "python" and (mended := grammar_gaps.masked(data)) != data:
        return parser.parse(mended).root_node
    return root


def code_cells(saved: str | bytes) -> dict[int, str]:
    """Those of a Python notebook, by their place."""
    try:
        notebook = json.loads(saved)
        found = {
            index: "".join(cell["source"])
            for index, cell in enumerate(notebook["cells"])
            if cell["cell_type"] == "code"
        }
        kernel = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise Unusable(f"not a notebook of format 4: {error}") from None
    return found if kernel == "python" else {}


class Source:
    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.suffix = "." + path.rpartition(".")[2].lower()
        self.data = data.removeprefix(BOM_UTF8)
        if self.suffix == ".mdx":
            self.data = _SHOWN_CODE.sub(lambda code: b"\n" * code[0].count(b"\n"), self.data)
        self.problem: str | None = None
        """Why its facts may be incomplete."""
        self.facts: dict[str, Any] = {}
        """Those of the kinds that have read it so far."""

    @cached_property
    def cells(self) -> dict[int, str]:
        """A notebook's Python cells by their place, with IPython's own syntax made into Python."""
        cells = ((index, magics.as_python(code)) for index, code in code_cells(self.data).items())
        return {index: code for index, code in cells if code is not None}

    @cached_property
    def scripts(self) -> list[Script]:
        """A module's tree, a component's script blocks, or a notebook's cells."""
        scripts = list(self._parse())
        if broken := next((script for script in scripts if script.root.has_error), None):
            cell = "" if broken.cell is None else f" of cell {broken.cell + 1}"
            self.problem = (
                f"a syntax error, or syntax that is too new, at line {_first_error(broken.root)}{cell}"
            )
        return scripts

    def _parse(self) -> Iterator[Script]:
        grammar: Grammar
        if self.suffix == ".ipynb":
            for index, code in self.cells.items():
                data = code.encode(errors="replace")
                yield Script("python", parse("python", data), data, index)
        elif self.suffix == ".py" or self.suffix in SCRIPTS:
            grammar = "python" if self.suffix == ".py" else _grammar(self.suffix[1:])
            yield Script(grammar, parse(grammar, self.data), self.data)
        elif self.suffix == ".mdx":
            for imports in _MDX_IMPORTS.finditer(self.data):
                yield Script("javascript", parse("javascript", self.data, *imports.span()), self.data)
        elif self.suffix == ".astro":
            if block := _FRONT_MATTER.match(self.data):
                yield Script("typescript", parse("typescript", self.data, *block.span(2)), self.data)
        else:
            for block in _BLOCK.finditer(self.data):
                if block[2] and block[2].strip() and b"json" not in block[1]:
                    named = _LANG.search(block[1])
                    grammar = _grammar(named[1].decode() if named else "js")
                    yield Script(grammar, parse(grammar, self.data, *block.span(2)), self.data)


def _grammar(name: str) -> Grammar:
    return (
        "tsx"
        if name == "tsx"
        else "typescript"
        if name in ("ts", "mts", "cts", "typescript")
        else "javascript"
    )


def _first_error(node: Node) -> int:
    while inner := next((child for child in node.children if child.has_error), None):
        node = inner
    return node.start_point.row + 1
