"""Keeps the spec's tokens true to the source. Of the spec and a token's file, the one saved later holds."""

import threading
from copy import deepcopy

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.project import Project
from annotask_jupyter.design import tokens

_PLACE = ("sourceFile", "sourceLine")


def scan(project: Project) -> Json:
    # Imported here, since every command would pay for the CSS parser.
    from annotask_jupyter.design.scan.sources import Sources
    from annotask_jupyter.design.scan.tokens import detect

    return detect(Sources(project))[0]


class _LastScan:
    """Serves until a file that holds tokens is saved again."""

    is_per_folder = True

    def __init__(self, project: Project) -> None:
        self._project = project
        self._lock = threading.Lock()
        self._kept: tuple[object, Json] = None, {}

    def get(self, signatures: object) -> Json:
        with self._lock:
            if self._kept[0] != signatures:
                self._kept = signatures, scan(self._project)
            return deepcopy(self._kept[1])


def place_in(token: Json, theme: str) -> Json:
    """Where `theme` gets the token's value."""
    own = as_object(as_object(token.get("themeSources")).get(theme)) or token
    return {part: own.get(part) for part in _PLACE}


def _files_of(token: Json) -> set[str]:
    places = (token, *map(as_object, as_object(token.get("themeSources")).values()))
    return {file for place in places if isinstance(file := place.get("sourceFile"), str) and "\0" not in file}


def _twin_of(theme: Json, scanned: list[Json]) -> str | None:
    """People rename themes, so the selector counts before the id."""

    def selector(of: Json) -> list[object]:
        return [as_object(of.get("selector")).get(part) for part in ("kind", "name", "value", "media")]

    same = [each["id"] for each in scanned if selector(each) == selector(theme)]
    named = [each["id"] for each in scanned if each["id"] == theme.get("id")]
    return next(iter([each for each in named if each in same] or same or named), None)


def _take_over(token: Json, found: Json, twins: dict[str, str]) -> None:
    known = {ours: theirs for ours, theirs in twins.items() if theirs in found["values"]}
    token["values"] = as_object(token["values"]) | {
        ours: found["values"][theirs] for ours, theirs in known.items()
    }
    token |= {part: found[part] for part in _PLACE}
    for key in ("themeSources", "follows"):
        by_theme = found.get(key, {})
        token[key] = {ours: by_theme[theirs] for ours, theirs in known.items() if theirs in by_theme}
        if not token[key]:
            del token[key]


def follow_source(project: Project, spec: Json, saved_ns: int) -> Json:
    """Changes `spec`, which is normalised and was saved at `saved_ns`, in place."""
    listed = list(tokens.every_token(spec))
    try:
        files = set().union(*(_files_of(token) for _, token in listed))
        signatures = {file: documents.signature(project.root / file) for file in files}
        newer = {file for file, found in signatures.items() if found is None or found[2] > saved_ns}
        if not newer:
            return spec
        scanned = project.service(_LastScan).get((saved_ns, signatures))
    except (AnnotaskError, OSError):
        return spec  # what was saved is still the best that is known
    by_key = {key: token for (_, key), token in tokens.by_key(scanned).items()}
    twins = {
        str(theme.get("id")): twin
        for theme in map(as_object, spec["themes"])
        if (twin := _twin_of(theme, scanned["themes"]))
    }
    for _, token in listed:
        if _files_of(token) & newer and (found := by_key.get(tokens.key_of(token))):
            _take_over(token, found, twins)
    return spec
