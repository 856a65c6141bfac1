"""Jinja macros, included templates, and Dash, Streamlit and ipywidgets calls, as components."""

from collections import Counter
from collections.abc import Iterable

from annotask_jupyter.codebase.components.model import Component, ComponentProp, Library, Use, component
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.names import Names
from annotask_jupyter.codebase.python.templates import Edge, Templates
from annotask_jupyter.codebase.workspace import Workspace

OWN_LIBRARY = "Templates"


def _prop(name: str, default: str | None = None, *, required: bool = False) -> ComponentProp:
    return {"name": name, "type": None, "required": required, "description": None, "default": default}


def _template_name(path: str) -> str:
    """As an `include` spells it."""
    return f"/{path}".rpartition("/templates/")[2].lstrip("/")


def _partial_name(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def version_of(code: Code, library: str) -> str:
    """The one that the project asks for, since nothing of its environment is read."""
    wanted = library.replace("_", "-")
    packages = code.layout.table(Workspace).packages.values()
    asked = (pair for package in packages for pair in package.python_dependencies.items())
    return next((version for name, version in asked if name.lower().replace("_", "-") == wanted), "")


class _Catalog:
    def __init__(self, code: Code) -> None:
        self.uses: list[Use] = []
        self.libraries: list[Library] = []
        if own := self._templates(code.table(Templates)):
            self.libraries.append({"name": OWN_LIBRARY, "version": "", "components": own, "own": True})
        for name, found in sorted(self._widgets(code.table(Names)).items()):
            self.libraries.append({"name": name, "version": version_of(code, name), "components": found})

    def _used(self, name: str, edges: Iterable[Edge]) -> None:
        for file, link, target, _ in edges:
            place = file, link["line"], link["end"]
            self.uses.append(
                Use(name, None, target, _template_name(target), *place, link["target"], len(link["given"]))
            )

    def _templates(self, templates: Templates) -> list[Component]:
        found = []
        for path in sorted({*templates.facts, *templates.edges_to}):
            facts, edges = templates.facts.get(path), templates.edges_to.get(path, [])
            calls: dict[int, list[Edge]] = {}
            for edge in edges:
                calls.setdefault(id(edge.macro), []).append(edge)
            for macro in facts["macros"] if facts else ():
                self._used(macro["name"], calls.get(id(macro), ()))
                found.append(
                    component(
                        macro["name"],
                        _template_name(path),
                        description=macro["doc"],
                        props=[
                            _prop(name, default, required=not default)
                            for name, default in macro["parameters"]
                        ],
                        slots=[{"name": "caller", "description": None, "scoped": False}]
                        * macro["has_caller"],
                        sourceFile=path,
                        line=macro["line"],
                        endLine=macro["end"],
                        framework="jinja",
                    )
                )
            if includes := [edge for edge in edges if edge.link["how"] in ("include", "tag")]:
                self._used(_partial_name(path), includes)
                given = [name for edge in includes for name in edge.link["given"] if name]
                read = [
                    root
                    for _, _, roots in (facts["reads"] if facts else ())
                    for root in roots
                    if "." not in root
                ]
                found.append(
                    component(
                        _partial_name(path),
                        _template_name(path),
                        description=facts and facts["doc"],
                        props=[_prop(name) for name in dict.fromkeys([*given, *read])],
                        sourceFile=path,
                        line=1,
                        framework="template",
                    )
                )
        return found

    def _widgets(self, names: Names) -> dict[str, list[Component]]:
        keywords: dict[tuple[str, str], Counter[str]] = {}
        for file, facts in names.facts.items():
            for module, name, cell, line, end, given, _ in facts["widgets"]:
                keywords.setdefault((module, name), Counter()).update(given)
                library, place = module.partition(".")[0], (file, line, end)
                self.uses.append(
                    Use(name, library, None, module, *place, name, len(given), None if cell < 0 else cell)
                )
        found: dict[str, list[Component]] = {}
        for (module, name), seen in sorted(keywords.items()):
            library = module.partition(".")[0]
            props = [_prop(keyword) for keyword, _ in seen.most_common()]
            framework = library.partition("_")[0]
            one = component(name, module, props=props, extraction="name-only", framework=framework)
            found.setdefault(library, []).append(one)
        return found


def libraries(code: Code) -> list[Library]:
    return code.table(_Catalog).libraries


def uses(code: Code) -> list[Use]:
    return code.table(_Catalog).uses
