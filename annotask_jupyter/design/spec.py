"""`design-spec.json` and the style guide, which agents and people edit directly."""

from typing import Literal

from annotask_jupyter.core import documents, jsonio, paths
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Model, OpenModel, Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.design.following import follow_source

SPEC_FILE = "design-spec.json"
GUIDE_FILE = "STYLE_GUIDE.md"
_DEFAULT_THEME = {"id": "default", "name": "Default", "selector": {"kind": "default"}}


class DesignSpec(OpenModel):
    version: str
    initialized: bool
    framework: Json | None
    themes: list[Json]
    defaultTheme: str
    colors: list[Json]
    typography: Json
    spacing: list[Json]
    borders: Json
    icons: Json | None
    components: Json | None


class GetSpec(Model):
    category: (
        Literal[
            "colors", "typography", "spacing", "borders", "breakpoints", "icons", "components", "framework"
        ]
        | None
    ) = None
    """Over MCP and the CLI, give this part whole instead of an overview."""


class StyleGuide(Model):
    content: str
    exists: bool


def load(project: Project) -> Json:
    """The spec with every list present, and old single-value tokens keyed by the default theme."""
    path = project.store / SPEC_FILE
    stored = documents.read_json(path)
    try:
        return normalise(stored)
    except (AttributeError, KeyError, TypeError):
        raise documents.damaged(path, "its themes or tokens are not lists of objects") from None


def current(project: Project) -> Json:
    """The spec, with the values that its tokens have been given in the source since it was saved."""
    saved = documents.signature(project.store / SPEC_FILE)
    return follow_source(project, load(project), saved[2]) if saved else load(project)


def normalise(stored: Json | None) -> Json:
    spec = {"version": "1.0", "framework": None, "icons": None, "components": None, **(stored or {})}
    themes = [dict(theme.items()) for theme in spec.get("themes") or []]
    themes = themes or ([] if stored is None else [_DEFAULT_THEME])
    default = str(spec.get("defaultTheme") or (themes[0]["id"] if themes else "default"))

    def tokens(group: Json, name: str) -> list[Json]:
        found = [dict(token.items()) for token in group.get(name) or []]
        for token in found:
            if "values" not in token:
                token["values"] = {default: token.pop("value")} if "value" in token else {}
        return found

    typography, borders = spec.get("typography") or {}, spec.get("borders") or {}
    families, scale = tokens(typography, "families"), tokens(typography, "scale")
    return spec | {
        "initialized": spec.get("initialized") is True,
        "themes": themes,
        "defaultTheme": default,
        "colors": tokens(spec, "colors"),
        "typography": {"weights": [], **typography, "families": families, "scale": scale},
        "spacing": tokens(spec, "spacing"),
        "borders": {**borders, "radius": tokens(borders, "radius")},
    }


def read_guide(project: Project) -> StyleGuide:
    name = f"{project.store.name}/{GUIDE_FILE}"
    exists = (project.root / name).is_file()
    return StyleGuide(content=paths.read_text(project, name, "style guide") if exists else "", exists=exists)


def _present(spec: Json, args: GetSpec) -> Json:
    head = {"version": spec["version"], "framework": spec["framework"]}
    if args.category:
        return head | {args.category: spec.get(args.category)}
    icons, components = spec["icons"], spec["components"]
    return head | {
        "counts": {
            "colors": len(spec["colors"]),
            "typographyFamilies": len(spec["typography"]["families"]),
            "typographyScale": len(spec["typography"]["scale"]),
            "spacing": len(spec["spacing"]),
            "borderRadius": len(spec["borders"]["radius"]),
        },
        "hasBreakpoints": bool(spec.get("breakpoints")),
        "icons": {"library": icons.get("library")} if isinstance(icons, dict) else None,
        "components": {"library": components.get("library"), "used": len(components.get("used") or [])}
        if isinstance(components, dict)
        else None,
    }


@operation(
    "design.spec",
    access="agent",
    route=Route("GET", "design-spec"),
    tool=Tool("annotask_get_design_spec", present=_present),
    command=Command("design-spec"),
)
def get_spec(call: Call, args: GetSpec) -> Stored[DesignSpec]:
    """The project's design tokens. Use them rather than new literal colours and sizes."""
    return Stored(jsonio.encode(current(call.project)))


@operation("design.config", access="agent", route=Route("GET", "config"))
def get_config(call: Call, args: Empty) -> Stored[DesignSpec]:
    """The design spec, under the other name that upstream gives it."""
    return Stored(jsonio.encode(current(call.project)))


@operation("design.style_guide", access="agent", route=Route("GET", "style-guide"))
def get_style_guide(call: Call, args: Empty) -> StyleGuide:
    """The text of `.annotask/STYLE_GUIDE.md`."""
    return read_guide(call.project)
