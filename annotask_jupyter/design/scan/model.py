"""What the readers of style sheets and configuration files find."""

from dataclasses import dataclass, field
from typing import Literal

MAX_VALUE = 500

Kind = Literal[
    "colors",
    "typography.families",
    "typography.scale",
    "spacing",
    "borders.radius",
    "weights",
    "breakpoints",
]


@dataclass(frozen=True)
class Scope:
    """When a definition holds. Its fields but `theme` are the spec's Selector."""

    kind: Literal["default", "class", "attribute", "media"] = "default"
    theme: str = ""
    """The theme's id; empty for what all themes inherit."""
    host: str | None = None
    name: str | None = None
    value: str | None = None
    media: str | None = None


ROOT = Scope()


def preferring(scheme: str) -> Scope:
    return Scope("media", scheme, media=f"(prefers-color-scheme: {scheme})")


@dataclass(frozen=True)
class Definition:
    name: str
    """`--brand`, `$brand`, `@brand`, `tailwind:colors.brand` or `streamlit:primaryColor`."""
    value: str
    file: str
    line: int
    scope: Scope = ROOT
    kind: Kind | None = None
    """Given, with `role`, where the file's format says what the value is for."""
    role: str = ""


@dataclass
class Findings:
    definitions: list[Definition] = field(default_factory=list)
    """Of two for one name and scope, the later holds."""
    themes: list[Scope] = field(default_factory=list)
    """Themes that are declared, whether or not they set anything."""
    root_theme: str = ""
    """What the file calls the theme that holds by default."""
    widths: list[str] = field(default_factory=list)
    """Each width in a media query."""
    styling: set[str] = field(default_factory=set)
