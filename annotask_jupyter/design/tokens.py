"""The shape of a spec's tokens, and how a new spec is laid over the saved one."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, Field

from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Model, OpenModel, not_blank

Category = Literal["colors", "typography.families", "typography.scale", "spacing", "borders.radius"]
CATEGORIES: tuple[Category, ...] = get_args(Category)
NAMES: dict[Category, str] = dict(
    zip(CATEGORIES, ("Colours", "Fonts", "Text sizes", "Spacing", "Corner radii"), strict=True)
)
_SCANNED = ("$", "@", "tailwind:", "streamlit:")
_TOKEN_KEYS = {"role", "values", "cssVar", "source", "sourceFile", "sourceLine", "themeSources", "follows"}
_DESCRIPTIONS = {"framework": "name", "icons": "library", "components": "library"}


class DesignToken(OpenModel):
    role: Annotated[str, AfterValidator(not_blank)]
    values: dict[str, str | float] = Field(default_factory=dict)
    """By theme id."""
    cssVar: str | None = None
    source: str | None = None
    sourceFile: str | None = None
    sourceLine: int | None = None


class SpecChange(Model):
    kind: Literal["added", "changed", "removed"]
    what: str
    before: str = ""
    after: str = ""


def tokens_of(spec: Json, category: Category) -> list[Json]:
    """The list itself, in a normalised spec."""
    group, _, name = category.rpartition(".")
    tokens: list[Json] = (spec[group] if group else spec)[name]
    return tokens


def every_token(spec: Json) -> Iterator[tuple[Category, Json]]:
    return ((category, token) for category in CATEGORIES for token in tokens_of(spec, category))


def key_of(token: Json) -> str:
    """What stays the same when a token is renamed or its value changes."""
    source = str(token.get("source"))
    return str(token.get("cssVar") or (source if source.startswith(_SCANNED) else token.get("role")))


def by_key(spec: Json) -> dict[tuple[Category, str], Json]:
    return {(category, key_of(token)): token for category, token in every_token(spec)}


def laid_over(saved: Json, new: Json) -> Json:
    """`new`, with the keys of `saved` that a scan knows nothing of. Both are normalised."""
    spec = saved | new
    for name in ("typography", "borders"):
        spec[name] = saved[name] | new[name]
    for name, identity in _DESCRIPTIONS.items():
        old = as_object(saved[name])
        if isinstance(new[name], dict):
            outdated = () if old.get(identity) == new[name].get(identity) else ("version", "used")
            spec[name] = {key: value for key, value in old.items() if key not in outdated} | new[name]
    if isinstance(spec["components"], dict):
        spec["components"] = {"used": []} | spec["components"]
    themes = {str(as_object(theme).get("id")): theme for theme in saved["themes"]}
    spec["themes"] = [themes.get(theme["id"], {}) | theme for theme in new["themes"]]
    known = by_key(saved)
    for category, token in every_token(spec):
        for key, value in known.get((category, key_of(token)), {}).items():
            if key not in _TOKEN_KEYS:
                token.setdefault(key, value)
    return spec


def shown(token: Json) -> str:
    """Its value, or each theme's where they differ."""
    values = {theme: str(value) for theme, value in as_object(token["values"]).items()}
    if len(set(values.values())) == 1:
        return next(iter(values.values()))
    return ", ".join(f"{value} ({theme})" for theme, value in values.items())


def place_of(token: Json) -> str:
    return ":".join(str(token[part]) for part in ("sourceFile", "sourceLine") if token.get(part))


def _words(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(filter(None, map(_words, value.values())))
    return ", ".join(map(_words, value)) if isinstance(value, list) else str(value or "")


def _facts(spec: Json) -> dict[object, tuple[str, str]]:
    """Each thing that a person would miss, with its name and its value in words."""
    facts: dict[object, tuple[str, str]] = {}
    for name, identity in _DESCRIPTIONS.items():
        described = as_object(spec[name])
        facts[name] = name.capitalize(), _words({key: described.get(key) for key in (identity, "version")})
    facts["styling"] = "Styling", _words(as_object(spec["framework"]).get("styling"))
    facts["default"] = "Default theme", str(spec["defaultTheme"]) if spec["themes"] else ""
    for theme in map(as_object, spec["themes"]):
        facts["theme", str(theme.get("id"))] = f"Theme {theme.get('id')}", _words(theme.get("selector"))
    facts["weights"] = "Font weights", _words(spec["typography"]["weights"])
    facts["breakpoints"] = "Breakpoints", _words(list(as_object(spec.get("breakpoints")).values()))
    for category, token in every_token(spec):
        key = key_of(token)
        while (category, key) in facts:
            key += " again"
        facts[category, key] = f"{NAMES[category]}: {key}", f"{token.get('role')} = {shown(token)}"
    return {key: fact for key, fact in facts.items() if fact[1]}


def changes(saved: Json, new: Json) -> list[SpecChange]:
    before, after = _facts(saved), _facts(new)
    found = [
        SpecChange(kind="removed", what=w, before=v) for key, (w, v) in before.items() if key not in after
    ]
    for key, (what, value) in after.items():
        if key not in before:
            found.append(SpecChange(kind="added", what=what, after=value))
        elif before[key][1] != value:
            found.append(SpecChange(kind="changed", what=what, before=before[key][1], after=value))
    return found
