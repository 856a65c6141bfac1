"""Which lines of a file lead to what an element shows."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from tree_sitter import Node, Query, QueryCursor

from annotask_jupyter.codebase.facts.data.file import FUNCTIONS, File, ancestors, bound_names, line_of
from annotask_jupyter.codebase.facts.source import Grammar, Source, field, language, text
from annotask_jupyter.core.jsonio import Json

_WORD = re.compile(
    rb"(?<![\w$.'\"</\x80-\xff-])\$?([A-Za-z_\x80-\xff][\w$\x80-\xff]*+)(?!=[\"'{]|:)|(?<==\")(\w+)"
)
_KEYWORDS = frozenset(
    ("in", "of", "as", "if", "else", "each", "await", "then", "true", "false", "null", "undefined")
)
_LOOPS = (
    re.compile(r"""v-for="(?P<names>[^"]{1,100}?) (?:in|of) (?P<source>[^"]{1,200})"""),
    re.compile(r"\{#(?:each|await) (?P<source>[^}]{1,200}?) (?:as|then) (?P<names>\{?[^}(]{1,100})"),
    re.compile(r"each=\{(?P<source>[^}]{1,200})\}[^(]{0,200}\((?P<names>[^)]{1,100})"),
    re.compile(r"(?<![\w$.?])(?P<source>[\w$.?]{1,100})\.map\(\(?(?P<names>[^)=]{1,100})"),
)
_ROUTE_PARTS = {
    "params": re.compile(
        r"\bparams\??\.(\w+)\b(?!\()|\{([^{}]{1,200})\}\s*=\s*[\w.$]*(?:useParams|params)\b"
    ),
    "query": re.compile(r"""[sS]earchParams\??\.get\(['"]([\w-]+)|\b(?:route|router)\.query\??\.(\w+)"""),
}
_PROP = re.compile(r"\bprops\.(\w+)")
_TAKES_PROPS = re.compile(r"=\s*(?:(?:this\.)?props\Z|\$props\(|defineProps|withDefaults)")
_MOST_LINES, _MOST_HOPS, _MOST_NAMES = 60, 6, 30


class Step(NamedTuple):
    """Lines that give a variable its value, and the names that they read."""

    lines: range
    reads: list[str]


class Trail(NamedTuple):
    lines: dict[int, int]
    """For each line that a value passes through, how many variables lie between."""
    names: set[str]
    """All that those lines read."""


@cache
def _writes(grammar: Grammar) -> Query:
    setter = '((identifier) @write (#match? @write "^set[A-Z]"))'
    return Query(
        language(grammar),
        f"[(variable_declarator) (function_declaration) (assignment_expression)] @write {setter}",
    )


def names_in(code: str) -> list[str]:
    """The variables and props that it reads. Strings and an object's keys are neither."""
    code = re.sub(r"""'[^'\n]*'|"[^"\n]*"|(?<=[{,])\s*\w+:""", " ", code)
    return [*re.findall(r"(?<![\w$.])\$?([^\W\d][\w$]*)", code), *_PROP.findall(code)]


def _statement(node: Node) -> Node:
    """With the calls that it is a callback of, such as `fetch(…).then(…)`."""
    found = node
    for outer in ancestors(node):
        if outer.type in FUNCTIONS and outer.parent and outer.parent.type != "arguments":
            break
        if outer.type == "expression_statement":
            found = outer
    return found


class Reading:
    def __init__(self, path: str, data: bytes) -> None:
        self._file = File(Source(path, data))
        self._lines = self._file.data.split(b"\n")
        self._text = self._file.data.decode(errors="replace")

    def _element(self, line: int) -> range:
        """The line, and those indented under it."""
        depth, end = len(self._lines[line - 1]) - len(self._lines[line - 1].lstrip()), line
        for one in self._lines[line : line + _MOST_LINES]:
            if one.strip() and not one.lstrip().startswith(b">") and len(one) - len(one.lstrip()) <= depth:
                break
            end += 1
        return range(line, end + 1)

    def identifiers(self, line: int) -> list[str]:
        if not 0 < line <= len(self._lines):
            return []
        lines, found = self._element(line), dict[str, None]()
        start, end = (sum(len(one) + 1 for one in self._lines[: at - 1]) for at in (lines.start, lines.stop))
        for word in _WORD.finditer(self._file.data, start, min(end, start + 20_000)):
            node = self._file.node(*word.span())
            if node.type == "identifier" if node else self._file.is_expression(word.start()):
                found[(word[1] or word[2]).decode(errors="replace")] = None
        return [name for name in found if name not in _KEYWORDS][:_MOST_NAMES]

    def _steps(self, line: int) -> dict[str, list[Step]]:
        steps: dict[str, list[Step]] = {}
        for script in self._file.source.scripts:
            for node in QueryCursor(_writes(script.grammar)).captures(script.root).get("write", ()):
                if node.type in ("variable_declarator", "function_declaration"):
                    names, whole = bound_names(field(node, "name")), node
                elif node.type == "assignment_expression":
                    names, whole = bound_names(field(node, "left")), _statement(node)
                else:
                    names, whole = [text(node)[3].lower() + text(node)[4:]], _statement(node)
                lines = range(line_of(whole), whole.end_point[0] + 2)
                if line not in lines and whole.end_byte - whole.start_byte < 5000:
                    # Taking the props apart does not make one depend on the others.
                    step = Step(lines, [] if _TAKES_PROPS.search(code := text(whole)) else names_in(code))
                    for name in names:
                        steps.setdefault(name, []).append(step)
        above = b"\n".join(self._lines[max(0, line - 200) : line]).decode(errors="replace")
        for loop in (found for pattern in _LOOPS for found in pattern.finditer(above)):
            at = line - above.count("\n", loop.start())
            for name in names_in(loop["names"]):
                steps.setdefault(name, []).append(Step(range(at, at + 1), names_in(loop["source"])))
        return steps

    def feeding(self, line: int) -> Trail:
        """What the element's values pass through."""
        if not 0 < line <= len(self._lines):
            return Trail({}, set())
        element = self._element(line)
        trail = self.leading_to(line, [*self.identifiers(line), *_PROP.findall(self.text_of(element))])
        return Trail(trail.lines | dict.fromkeys(element, 0), trail.names)

    def leading_to(self, line: int, names: list[str]) -> Trail:
        """The same for some names, as the line reads them."""
        found, read, steps = dict[int, int](), set(names), self._steps(line)
        for hops in range(1, _MOST_HOPS):
            reached = [step for name in names for step in steps.pop(name, ())]
            found = {at: hops for step in reached for at in step.lines} | found
            names = [name for step in reached for name in step.reads]
            read.update(names)
        return Trail(found, read)

    def text_of(self, lines: Iterable[int]) -> str:
        return b"\n".join(self._lines[line - 1] for line in lines if line <= len(self._lines)).decode(
            errors="replace"
        )

    def route_bindings(self) -> Json:
        found = {
            key: dict.fromkeys(re.findall(r"[\w-]+", " ".join(map(" ".join, pattern.findall(self._text)))))
            for key, pattern in _ROUTE_PARTS.items()
        }
        return {key: ",".join(list(names)[:_MOST_NAMES]) for key, names in found.items() if names}
