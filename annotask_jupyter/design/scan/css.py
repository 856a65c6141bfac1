"""Reads the variables of CSS, SCSS and Less, in their own files or in `<style>` elements."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import tinycss2

from annotask_jupyter.design.scan import selectors
from annotask_jupyter.design.scan.model import ROOT, Definition, Findings, Kind, Scope, preferring

SHEETS = r".*\.(css|pcss|postcss|scss|less)"
PAGES = r".*\.(html?|jinja2?|j2|vue|svelte|astro)"
MAX_DEFINITIONS = 20_000
_MAX_STATEMENT, _MAX_SELECTORS = 2000, 24
_LIBRARY_CHARACTERS = 50_000

_WORTH_PARSING = re.compile(r"[{;\s/](?:--|[$@])[\w-]+\s*:|@(?:media|theme|custom-variant)|tailwind", re.I)
_STYLE_ELEMENT = re.compile(r"<!--.*?(?:-->|\Z)|<style\b([^<>]*)>(.*?)(?:</style|\Z)", re.I | re.S)
_LINE_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*'|url\([^)\n]*\)?|/\*.*?(?:\*/|\Z))|//[^\n]*""", re.S)
_TEMPLATE_TAG = re.compile(r"\{%[^\n{}]*%\}|\{\{[^\n{}]*\}\}")
_VARIABLE = re.compile(r"((?:--|[$@])[\w-]+) ?: ?(.*?)((?: ?! ?(?:important|default|global))*)", re.I)
_WIDTH = re.compile(r"width ?(?::|[<>]=?) ?([\d.]+(?:px|r?em))")
_THEME_NAMESPACES: dict[str, Kind] = {
    "--color-": "colors",
    "--font-weight-": "weights",
    "--font-": "typography.families",
    "--spacing-": "spacing",
    "--radius-": "borders.radius",
    "--breakpoint-": "breakpoints",
}

Nodes = list[Any]


def _text(nodes: Nodes) -> str:
    text: str = tinycss2.serialize(nodes).replace("/**/", "")
    return " ".join(text.split()).encode(errors="replace").decode()  # an escape can be half a surrogate pair


def _statements(nodes: Nodes) -> Iterator[tuple[Nodes, Nodes | None]]:
    """Each statement, with its block if it has one. tinycss2's own rule parser drops `$name: value`."""
    head: Nodes = []
    for node in nodes:
        if node.type == "{} block" and not (head and head[-1] == "#"):
            yield head, node.content
            head = []
        elif node == ";":
            yield head, None
            head = []
        elif head or node.type not in ("whitespace", "error"):
            head.append(node)
    yield head, None


class _Sheet:
    def __init__(self, path: str) -> None:
        self.found = Findings()
        self._path = path
        self._lines_before = 0
        self._mixins: dict[str, list[Nodes]] = {}
        self._assigned: set[str] = set()

    def read(self, text: str, first_line: int, preprocessed: bool) -> None:
        if not _WORTH_PARSING.search(f" {text}"):
            return
        if preprocessed:
            text = _LINE_COMMENT.sub(lambda found: found[1] or "", text)
        self._lines_before = first_line - 1
        # The parser would count a form feed as a line, which no editor does.
        self._block(tinycss2.parse_component_value_list(text.replace("\f", " "), skip_comments=True), None)

    def _block(self, nodes: Nodes, scopes: list[Scope] | None, in_theme: bool = False) -> None:
        """`scopes` is None at the top of the file, and empty inside a component's rule."""
        for head, body in _statements(nodes):
            if not head:
                continue
            if head[0].type == "at-keyword" and not re.match(r"@[\w-]+ ?:", _text(head[:3])):
                self._at_rule(head[0].lower_value, _text(head[1:]), body, scopes)
            elif body is not None:
                self._block(body, self._rule_scopes(head, scopes))
            elif scopes != []:
                self._declaration(head, scopes, in_theme)

    def _rule_scopes(self, head: Nodes, outers: list[Scope] | None) -> list[Scope]:
        if outers == [] or len(text := _text(head)) > _MAX_STATEMENT:
            return []
        each = [part.strip() for part in re.split(r",(?![^()]*\))", text)[:_MAX_SELECTORS]]
        around: Sequence[Scope | None] = outers or (None,)
        nested = (selectors.of_selector(part, outer) for outer in around for part in each)
        return list(dict.fromkeys(scope for scope in nested if scope))[:_MAX_SELECTORS]

    def _at_rule(self, name: str, rest: str, body: Nodes | None, scopes: list[Scope] | None) -> None:
        if name in ("tailwind", "theme") or (name == "import" and "tailwindcss" in rest):
            self.found.styling.add("tailwind")
        if name == "custom-variant" and rest.split()[:1] == ["dark"]:
            self.found.themes.append(selectors.dark_variant(rest + _text(body or [])))
        elif body is None:
            if name == "include" and scopes:
                for head in self._mixins.get(rest.removesuffix("()"), []):
                    self._declaration(head, scopes, False)
        elif name == "mixin":
            self._mixins[rest.removesuffix("()")] = [h for h, inner in _statements(body) if h and not inner]
        elif name == "theme":
            self._block(body, [ROOT], in_theme=True)
        elif name == "layer":
            self._block(body, scopes)
        elif name == "media":
            self.found.widths += _WIDTH.findall(rest.lower())
            scope = selectors.of_query(rest)
            self._block(body, [scope] if scope and (scopes is None or ROOT in scopes) else [])
        elif name == "variant" and rest == "dark" and scopes == [ROOT]:
            self._block(body, self.found.themes[-1:] or [preferring("dark")])

    def _declaration(self, head: Nodes, scopes: list[Scope] | None, in_theme: bool) -> None:
        if any(node.type == "error" for node in head) or len(text := _text(head)) > _MAX_STATEMENT:
            return
        if not (found := _VARIABLE.fullmatch(text)):
            return
        name, value, flags = found.groups()
        # A custom property needs a rule, and a preprocessor's variable inside one is local to it.
        if name.startswith("--") == (scopes is None) or ("default" in flags and name in self._assigned):
            return
        if len(self.found.definitions) > MAX_DEFINITIONS:
            raise ValueError(f"it sets over {MAX_DEFINITIONS:,} variables")
        self._assigned.add(name)
        self.found.styling.add({"-": "css-variables", "$": "scss", "@": "less"}[name[0]])
        prefix = next((p for p in _THEME_NAMESPACES if in_theme and name.startswith(p)), "")
        if prefix and "--" in name[2:]:  # a detail of another, as `--font-sans--font-feature-settings`
            return
        kind, role = (_THEME_NAMESPACES[prefix], name.removeprefix(prefix)) if prefix else (None, "")
        line = head[0].source_line + self._lines_before
        self.found.definitions += [
            Definition(name, value, self._path, line, scope, kind, role) for scope in scopes or [ROOT]
        ]


def read(path: str, text: str) -> Findings:
    if len(text) > _LIBRARY_CHARACTERS and "/*!" in text[:200]:
        raise ValueError("its size and its licence banner mark it as a library's build")
    sheet = _Sheet(path)
    sheet.read(text, 1, preprocessed=not path.lower().endswith(".css"))
    if "dark" in selectors.words(path.rpartition("/")[2]):  # a theme that is a sheet of its own
        sheet.found.definitions = [
            replace(each, scope=Scope(theme="dark")) if each.scope == ROOT and each.name[0] == "-" else each
            for each in sheet.found.definitions
        ]
    return sheet.found


def read_page(path: str, text: str) -> Findings:
    sheet, line, counted = _Sheet(path), 1, 0
    # A page that was exported from a notebook carries all of JupyterLab's variables.
    for element in _STYLE_ELEMENT.finditer("" if "jp-Notebook" in text else text):
        if element[2]:
            line, counted = line + text.count("\n", counted, element.start(2)), element.start(2)
            sheet.read(_TEMPLATE_TAG.sub("", element[2]), line, preprocessed="lang=" in element[1])
    return sheet.found
