"""Which template includes which, and which view renders it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from annotask_jupyter.codebase.facts.kinds import TEMPLATES
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.names import Names, Symbol, nearest

if TYPE_CHECKING:
    from annotask_jupyter.codebase.facts.templates import Link, Macro, Template

_GENERIC_VIEWS = {
    "ListView": "list",
    "DetailView": "detail",
    "CreateView": "form",
    "UpdateView": "form",
    "DeleteView": "confirm_delete",
}


class Render(NamedTuple):
    view: Symbol
    cell: int
    line: int
    template: str


class Edge(NamedTuple):
    """One template's use of another, or of a macro in it."""

    file: str
    link: "Link"
    target: str
    macro: "Macro | None" = None


class Templates:
    """Get it with `code.table(Templates)`."""

    def __init__(self, code: Code) -> None:
        self.facts: dict[str, Template] = code.of("templates")
        self._names = code.table(Names)
        self._by_last_name: dict[str, list[str]] = {}
        self.renders: dict[str, list[Render]] = {}
        """By the template's path, as are the next two."""
        self.edges_to: dict[str, list[Edge]] = {}
        self.edges_from: dict[str, list[Edge]] = {}
        self._macros = {
            (file, one["name"]): one for file, facts in self.facts.items() for one in facts["macros"]
        }
        self._tags: dict[str, str] = {}
        if not self.facts:
            return
        for path in code.paths:
            if path.endswith(TEMPLATES):
                self._by_last_name.setdefault(path.rpartition("/")[2], []).append(path)
        for render in self._renders():
            self.renders.setdefault(render.template, []).append(render)
            if "templatetags/" in render.view.file:
                self._tags[render.view.name] = render.template
        for file, facts in self.facts.items():
            for edge in filter(None, (self._edge(file, link) for link in facts["links"])):
                self.edges_to.setdefault(edge.target, []).append(edge)
                self.edges_from.setdefault(file, []).append(edge)

    def find(self, file: str, name: str) -> str | None:
        ending = f"/{name.removeprefix('./').lstrip('/')}"
        found = [
            one for one in self._by_last_name.get(name.rpartition("/")[2], ()) if f"/{one}".endswith(ending)
        ]
        found = [one for one in found if f"/{one}".endswith(f"/templates{ending}")] or found
        return nearest(file, sorted(found)) if found else None

    def _renders(self) -> Iterator[Render]:
        for file, facts in self._names.facts.items():
            named = [*facts["renders"], *self._implied(file)]
            for name, scope, cell, line in named:
                template = self.find(file, name)
                if template and (template in self.facts or "templates/" in template):
                    yield Render(Symbol(file, scope), cell, line, template)

    def _implied(self, file: str) -> Iterator[tuple[str, str, int, int]]:
        """Django's generic views name their template after their model."""
        facts = self._names.facts[file]
        for key, model in facts["values"].items():
            view = key.removesuffix(".model")
            if (
                view != key
                and model
                and model[0] == "name"
                and f"{view}.template_name" not in facts["values"]
            ):
                for base in self._names.ancestors(Symbol(file, view)) & _GENERIC_VIEWS.keys():
                    name = f"{model[1].rpartition('.')[2].lower()}_{_GENERIC_VIEWS[base]}.html"
                    yield name, view, *facts["defined"][view][:2]

    def _edge(self, file: str, link: "Link") -> Edge | None:
        if link["how"] != "call":
            target = (
                self._tags.get(link["target"]) if link["how"] == "tag" else self.find(file, link["target"])
            )
            return Edge(file, link, target) if target else None
        head, _, member = link["target"].partition(".")
        template, name = self.facts[file]["imports"].get(head, ("", link["target"]))
        target = self.find(file, template) if template else file
        macro = self._macros.get((target or "", member if name == "*" else name))
        return Edge(file, link, target, macro) if target and macro else None

    def views(self, file: str, line: int, names: set[str]) -> Iterator[tuple[Render, set[str]]]:
        """The views behind a line, the nearest first, each with what it calls the names read there."""
        pending, seen = [(file, line, names)], {(file, line)}
        for file, line, names in pending:
            macros = self.facts[file]["macros"] if file in self.facts else []
            macro = next((one for one in macros if one["line"] <= line <= one["end"]), None)
            yield from ((render, names) for render in self.renders.get(file, ()) if not macro)
            for edge in self.edges_to.get(file, ()):
                if edge.macro is macro and (place := (edge.file, edge.link["line"])) not in seen:
                    seen.add(place)
                    aliases = edge.link["aliases"]
                    outer = aliases.get("*") or (root for one in names for root in aliases.get(one, [one]))
                    pending.append((*place, set(outer)))

    def lines_reading(self, file: str, names: set[str] | None) -> Iterator[tuple[str, int, str]]:
        """Where a template, and those that it uses, read some names of its context, or any."""
        pending, seen = [(file, names, 1, 1 << 30)], {(file, 1)}
        for file, names, first, last in pending:
            for line, written, roots in self.facts[file]["reads"] if file in self.facts else ():
                if first <= line <= last and roots and (names is None or names.intersection(roots)):
                    yield file, line, written
            for edge in self.edges_from.get(file, ()):
                aliases, macro = edge.link["aliases"], edge.macro
                given = {
                    name for name, roots in aliases.items() if names is None or names.intersection(roots)
                }
                span = (macro["line"], macro["end"]) if macro else (1, 1 << 30)
                inner: set[str] | None
                if "*" in aliases:
                    inner = None if given else set()
                else:
                    inner = None if names is None else given | (names - aliases.keys())
                is_shared = names is None and edge.link["how"] == "extends"
                if inner != set() and not is_shared and (edge.target, span[0]) not in seen:
                    seen.add((edge.target, span[0]))
                    pending.append((edge.target, inner, *span))
