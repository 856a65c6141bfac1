"""Decides which scopes are themes, and what each theme sets."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import chain

from annotask_jupyter.core.jsonio import Json, without_empties
from annotask_jupyter.design.scan.model import ROOT, Definition, Findings, Scope, preferring
from annotask_jupyter.design.scan.selectors import SCHEMES, names_a_theme

MAX_THEMES = 24

Values = dict[str, Definition]


@dataclass(frozen=True)
class Theme:
    id: str
    scope: Scope
    definitions: Values
    """Its own and those that it inherits, by name."""

    @property
    def scheme(self) -> str | None:
        return next((scheme for scheme in SCHEMES if scheme in self.id.split("-")), None)

    def as_json(self) -> Json:
        selector = asdict(self.scope) | {"theme": None}
        name = self.id.replace("-", " ").capitalize()
        described: Json = without_empties(
            {"id": self.id, "name": name, "scheme": self.scheme, "selector": selector}
        )
        return described


def _settings(files: list[Findings], notes: list[str]) -> dict[Scope, Values]:
    """Which sheet a page loads last cannot be known, so the file nearest to the root holds."""
    settings: dict[Scope, Values] = defaultdict(dict)
    clashes: dict[tuple[str, str], list[str]] = defaultdict(list)
    for file in files:
        for (scope, name), definition in {(d.scope, d.name): d for d in file.definitions}.items():
            held = settings[scope].setdefault(name, definition)
            if held.value != definition.value:
                clashes[held.file, definition.file].append(name)
    for (used, other), names in clashes.items():
        more = f" and {len(names) - 1} more" if names[1:] else ""
        notes.append(f"{other} gives {names[0]}{more} other values. Those of {used} are shown.")
    return settings


def _root_id(files: list[Findings], root: Values, own: dict[str, Values]) -> str:
    """What the project calls the theme that holds when none is chosen."""
    stated = (file.root_theme for file in files if file.root_theme)
    twins = (
        theme
        for theme, values in own.items()
        if len(own) > 1 or theme == "light"
        if values and all(name in root and root[name].value == each.value for name, each in values.items())
    )
    missing = [scheme for scheme in SCHEMES if scheme not in own]
    return next(chain(stated, twins, missing if len(missing) == 1 else []), "default")


def gather(files: list[Findings], notes: list[str]) -> list[Theme]:
    """The default theme comes first."""
    settings = _settings(files, notes)
    root = settings.pop(ROOT, {})
    scopes_of: dict[str, set[Scope]] = defaultdict(set)
    for scope, names in settings.items():
        for name in names:
            scopes_of[name].add(scope)
    scopes = [
        scope
        for scope, names in settings.items()
        if names_a_theme(scope) or any(name in root or len(scopes_of[name]) > 1 for name in names)
    ]
    scopes += [scope for file in files for scope in file.themes]
    if any("light-dark(" in definition.value for definition in root.values()):
        scopes.append(preferring("dark"))

    # A class and a media query for dark are one theme. The class can be switched on, so it stands for both.
    chosen: dict[str, Scope] = {}
    own: dict[str, Values] = {}
    for scope in sorted(scopes, key=lambda scope: scope.kind not in ("class", "attribute")):
        chosen.setdefault(scope.theme, scope)
        own[scope.theme] = settings.get(scope, {}) | own.get(scope.theme, {})

    root_id = _root_id(files, root, own)
    # A root that no theme overrides holds only what they share.
    is_theme = not chosen or (root and len(chosen) == 1) or any(name in root for name in chain(*own.values()))
    if is_theme:
        chosen.setdefault(root_id, ROOT)
    ids = sorted(chosen, key=lambda name: (name != root_id, name != "light", name != "dark"))
    if ids[MAX_THEMES:]:
        notes.append(f"Only the first {MAX_THEMES} of {len(ids):,} themes are listed.")
    return [Theme(name, chosen[name], root | own.get(name, {})) for name in ids[:MAX_THEMES]]
