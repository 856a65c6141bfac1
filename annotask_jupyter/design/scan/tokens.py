"""Gathers what every reader finds into the spec's themes and tokens."""

import re
from collections import Counter, defaultdict
from functools import partial

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.design.scan import css, streamlit, tailwind, themes, values
from annotask_jupyter.design.scan.model import Definition, Findings, Kind
from annotask_jupyter.design.scan.sources import Sources, is_aside

MAX_TOKENS = 400
"""Of each kind."""
_COMMON_WIDTHS = 6
_VARIABLE = re.compile(r"var\( ?(--[\w-]+) ?\)")
_ALIAS = re.compile(r"(?:\w+\()?var\((--[\w-]+)\)(?: ?/ ?<alpha-value>)?\)?")


def _read(sources: Sources) -> list[Findings]:
    configs = [path for path in sources.named(r"config\.toml") if path.endswith(".streamlit/config.toml")]
    readers = (
        (configs, partial(streamlit.read, sources=sources)),
        (sources.named(tailwind.FILES), partial(tailwind.read, notes=sources.notes)),
        (sources.named(css.SHEETS), css.read),
        (sources.named(css.PAGES), css.read_page),
    )
    files: list[Findings] = []
    for aside in (False, True):
        for paths, reader in readers:
            files += [found for _, found in sources.read([p for p in paths if is_aside(p) == aside], reader)]
        if any(file.definitions for file in files):
            break
    return files


def _token(
    definition: Definition, role: str, by_theme: dict[str, str], all_themes: list[themes.Theme]
) -> Json:
    name = definition.name
    token: Json = {"role": role, "values": by_theme}
    token |= {"cssVar": name, "source": f"var({name})"} if name.startswith("--") else {"source": name}
    token |= {"sourceFile": definition.file, "sourceLine": definition.line}
    overrides = {
        theme.id: {"sourceFile": own.file, "sourceLine": own.line}
        for theme in all_themes
        if (own := theme.definitions.get(name, definition)) != definition
    }
    follows = {
        theme.id: found[1]
        for theme in all_themes
        if name in theme.definitions and (found := _VARIABLE.fullmatch(theme.definitions[name].value))
    }
    return token | {key: value for key, value in (("themeSources", overrides), ("follows", follows)) if value}


def _by_kind(all_themes: list[themes.Theme]) -> dict[Kind, list[Json]]:
    resolvers = {theme.id: values.Resolver(theme) for theme in all_themes}
    definitions: dict[str, Definition] = {}
    for theme in all_themes:
        definitions |= {name: own for name, own in theme.definitions.items() if name not in definitions}
    found: dict[Kind, dict[str, Json]] = defaultdict(dict)
    # Tailwind's names come last, as many only pass on a variable that is listed already.
    for name, definition in sorted(definitions.items(), key=lambda item: item[1].kind is not None):
        by_theme = {theme: value for theme, each in resolvers.items() if (value := each.value(name))}
        if not by_theme or "initial" in by_theme.values():
            continue
        if not (kind := definition.kind or values.kind_of(name, next(iter(by_theme.values())))):
            continue
        role = definition.role or values.role_of(name, kind)
        alias = _ALIAS.fullmatch(definition.value)
        if alias and found[kind].get(role, {}).get("cssVar") == alias[1]:
            continue
        role = name if role in found[kind] else role
        found[kind][role] = _token(definition, role, by_theme, all_themes)
    return {kind: list(tokens.values()) for kind, tokens in found.items()}


def _breakpoints(named: list[Json], files: list[Findings]) -> dict[str, str]:
    if named:
        return {token["role"]: next(iter(token["values"].values())) for token in named}
    common = Counter(width for file in files for width in file.widths).most_common(_COMMON_WIDTHS)
    return {width: width for width in sorted((width for width, _ in common), key=lambda w: (len(w), w))}


def detect(sources: Sources) -> tuple[Json, set[str]]:
    """The spec's themes and tokens, and the ways of styling that were seen."""
    files = _read(sources)
    all_themes = themes.gather(files, sources.notes)
    found = defaultdict(list, _by_kind(all_themes))
    for kind, tokens in found.items():
        if len(tokens) > MAX_TOKENS:
            sources.notes.append(f"Only the first {MAX_TOKENS} of {len(tokens):,} in {kind} are listed.")
            del tokens[MAX_TOKENS:]
    weights = sorted({weight for token in found["weights"] for weight in token["values"].values()})
    spec = {
        "themes": [theme.as_json() for theme in all_themes],
        "defaultTheme": all_themes[0].id,
        "colors": found["colors"],
        "typography": {
            "families": found["typography.families"],
            "scale": found["typography.scale"],
            "weights": weights,
        },
        "spacing": found["spacing"],
        "borders": {"radius": found["borders.radius"]},
        "breakpoints": _breakpoints(found["breakpoints"], files),
    }
    return spec, {style for file in files for style in file.styling}
