"""What a Jinja or Django template defines, includes and reads."""

import re
from typing import TypedDict

from annotask_jupyter.codebase.facts.source import Source, Unusable

_OPENING = re.compile(r"\{[{%#]")
_CLOSING = {"{{": "}}", "{%": "%}", "{#": "#}"}
_STRING = r""""[^"]*"|'[^']*'"""
_NAME = re.compile(rf"{_STRING}|\|\s*\w+|\bis\s+(?:not\s+)?\w+|(?<![\w.])([^\W\d][\w.]*+)(?!\s*=(?!=))")
_PIECE = re.compile(rf"{_STRING}|.", re.DOTALL)
_KEYWORD = re.compile(rf"\b(\w++)\s*=\s*((?:{_STRING}|[^\s,])+)")
_CALL = re.compile(rf"{_STRING}|(?<![\w.|])([\w.]++)\(")
_WORDS = {
    *("and", "or", "not", "in", "is", "if", "else", "as", "with", "only", "without", "context", "ignore"),
    *(
        "missing",
        "true",
        "false",
        "none",
        "True",
        "False",
        "None",
        "loop",
        "forloop",
        "reversed",
        "recursive",
    ),
    *("_", "url_for", "super", "caller", "range", "block"),
}
_READ_NOTHING = ("load", "block", "autoescape", "filter", "import", "from", "macro")
_SCOPES = ("for", "with", "macro")
_MAX_ROOTS, _MAX_NESTING, _MAX_ALIASES, _MAX_TAG = 20, 100, 200, 4000

Aliases = dict[str, list[str]]
"""For each name that the template binds, the names of its context that the value is made from.

The dotted ones are the members that it takes from those.
"""


class Macro(TypedDict):
    name: str
    parameters: list[tuple[str, str | None]]
    doc: str | None
    line: int
    end: int
    has_caller: bool


class Link(TypedDict):
    how: str
    """`include`, `extends`, `call` for a macro, or `tag` for what may be an inclusion tag."""
    target: str
    line: int
    end: int
    given: list[str]
    """Its arguments: the keyword, or an empty string."""
    aliases: Aliases
    """For a call or a tag, what all its arguments are made from is under `*`."""


class Template(TypedDict):
    macros: list[Macro]
    imports: dict[str, tuple[str, str]]
    """A template, and a macro in it or `*`."""
    links: list[Link]
    reads: list[tuple[int, str, list[str]]]
    """A line, a name as it is written there, and the names of the context behind it."""
    doc: str | None


def _arguments(inside: str) -> list[str]:
    """Of a call, from just after its opening bracket."""
    found, depth = [""], 0
    for piece in _PIECE.finditer(inside):
        depth += (piece[0] in "([{") - (piece[0] in ")]}")
        if depth < 0:
            break
        if piece[0] == "," and not depth:
            found.append("")
        else:
            found[-1] += piece[0]
    return [one.strip() for one in found if one.strip()]


class _Reading:
    def __init__(self) -> None:
        self.found: Template = {"macros": [], "imports": {}, "links": [], "reads": [], "doc": None}
        self._scopes: list[Aliases] = [{}]
        self._open: list[Macro] = []
        self._comment: tuple[int, str] | None = None
        self._is_first = True

    def comment(self, words: str, line: int, end: int) -> None:
        words = " ".join(words.split())[:500]
        if self._open and not self._open[-1]["doc"] and line <= self._open[-1]["line"] + 1:
            self._open[-1]["doc"] = words
        elif self._is_first and line == 1:
            self.found["doc"] = words
        self._comment, self._is_first = (end, words), False

    def expression(self, code: str, line: int, end: int) -> None:
        for name in _names(code):
            self.found["reads"].append((line, name, self._roots(name)))
        for call in list(_CALL.finditer(code))[:_MAX_ROOTS]:
            if call[1] == "caller" and self._open:
                self._open[-1]["has_caller"] = True
            elif call[1] and call[1] not in _WORDS:
                given = _arguments(code[call.end() :])
                keywords = [keyword[1] if (keyword := _KEYWORD.match(one)) else "" for one in given]
                self._link("call", call[1], line, end, keywords, {"*": self._roots(" , ".join(given))})

    def statement(self, word: str, rest: str, line: int, end: int) -> None:
        if len(self._scopes) > _MAX_NESTING:
            raise Unusable("nested too deeply")
        while len(self._scopes[-1]) > _MAX_ALIASES:
            del self._scopes[-1][next(iter(self._scopes[-1]))]
        named = re.match(r"""["']([^"']+)["']\s*(.*)""", rest, re.DOTALL)
        if word.startswith("end"):
            if word[3:] in _SCOPES and len(self._scopes) > 1:
                self._scopes.pop()
            if word == "endmacro" and self._open:
                self._open.pop()["end"] = end
        elif word == "macro":
            self._macro(rest, line)
        elif word in ("import", "from") and named:
            self._import(named[1], named[2])
        elif word in ("include", "extends") and named:
            given = self._keywords(named[2])
            self.expression(named[2], line, end)
            self._link(word, named[1], line, end, list(given), self._scopes[-1] | given)
        elif word in ("for", "set", "with"):
            self._bind(word, rest, line, end)
        elif word not in _READ_NOTHING:
            read, _, bound = rest.partition(" as ")
            self.expression(read, line, end)
            self._scopes[-1] |= {bound.strip(): self._roots(read)} if bound else {}
            if word not in ("if", "elif", "else", "url", "static", "call"):
                self._link("tag", word, line, end, [""] * len(rest.split()), {"*": self._roots(read)})

    def _roots(self, code: str) -> list[str]:
        heads = (name.partition(".")[0] for name in _names(code))
        return list({root: 0 for head in heads for root in self._scopes[-1].get(head, [head])})[:_MAX_ROOTS]

    def _keywords(self, code: str) -> Aliases:
        return {name: self._roots(value) for name, value in _KEYWORD.findall(code)}

    def _link(self, how: str, target: str, line: int, end: int, given: list[str], aliases: Aliases) -> None:
        link: Link = {
            "how": how,
            "target": target,
            "line": line,
            "end": end,
            "given": given,
            "aliases": aliases,
        }
        self.found["links"].append(link)

    def _bind(self, word: str, rest: str, line: int, end: int) -> None:
        if word == "with" and " as " not in rest:
            read, bound = rest, self._keywords(rest)
        else:
            names, _, read = rest.partition({"for": " in ", "set": "=", "with": " as "}[word])
            names, read = (read, names) if word == "with" else (names, read)
            bound = dict.fromkeys(re.findall(r"\w+", names), self._roots(read) + _members(read))
        self.expression(read, line, end)
        if word == "set":
            self._scopes[-1] |= bound
        else:
            self._scopes.append(self._scopes[-1] | bound)

    def _import(self, template: str, rest: str) -> None:
        rest = re.sub(r"\bwith(?:out)?\s+context", "", rest)
        for one in rest.removeprefix("import").split(","):
            if words := one.split():
                self.found["imports"][words[-1]] = template, "*" if words[0] == "as" else words[0]
                self._scopes[-1][words[-1]] = []

    def _macro(self, rest: str, line: int) -> None:
        name, _, inside = rest.partition("(")
        pairs = (one.partition("=") for one in _arguments(inside))
        above = self._comment[1] if self._comment and self._comment[0] >= line - 1 else None
        macro: Macro = {
            "name": name.strip(),
            "parameters": [(parameter.strip(), default.strip() or None) for parameter, _, default in pairs],
            "doc": above,
            "line": line,
            "end": line,
            "has_caller": False,
        }
        self.found["macros"].append(macro)
        self._open.append(macro)
        self._scopes[-1][macro["name"]] = []
        self._scopes.append(dict(self._scopes[-1]))
        self._comment = None


def _names(code: str) -> list[str]:
    return [name for name in _NAME.findall(code) if name and name.partition(".")[0] not in _WORDS]


def _members(code: str) -> list[str]:
    return [name for name in _names(code) if "." in name][:_MAX_ROOTS]


def extract(source: Source) -> Template | None:
    if b"{%" not in source.data and b"{{" not in source.data:
        return None
    code, reading, at, line = source.data.decode(errors="replace"), _Reading(), 0, 1
    closings = dict(_CLOSING)
    while opening := _OPENING.search(code, at):
        line += code.count("\n", at, opening.start())
        at = opening.end()
        if opening[0] not in closings or (stop := code.find(closings[opening[0]], at)) < 0:
            closings.pop(opening[0], None)  # as in the CSS `{#id`: none of that kind closes from here on
            continue
        inside = code[at : min(stop, at + _MAX_TAG)].strip("-+").strip()
        word, rest = [*re.split(r"\s+|(?=\()", inside, maxsplit=1), ""][:2]
        if opening[0] == "{%" and word in ("comment", "raw", "verbatim"):
            closing = re.compile(rf"\{{%[-+\s]*end{word}[^%]*").search(code, stop)
            inside, stop = (code[stop + 2 : closing.start()], closing.end()) if closing else ("", len(code))
        end = line + code.count("\n", at, stop)
        if opening[0] == "{{":
            reading.expression(inside, line, end)
        elif opening[0] == "{#" or word == "comment":
            reading.comment(inside, line, end)
        else:
            reading.statement(word, rest, line, end)
        at, line = stop + 2, end
    return reading.found
