"""The answers about components, as JSON. Each is remembered with `catalog.answer`."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from annotask_jupyter.codebase import hints
from annotask_jupyter.codebase.components.catalog import PROJECT, Catalog
from annotask_jupyter.codebase.components.definitions import folded
from annotask_jupyter.codebase.components.entries import Entry, Shelf
from annotask_jupyter.codebase.components.model import Component, Use
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json

MAX_USES, MAX_CANDIDATES = 1000, 25
_COUNTED = {"props": "propCount", "slots": "slotCount", "events": "eventCount"}
_DETAILS = {*_COUNTED, "tags", "extraction", "inherits"}


class Filter(NamedTuple):
    library: str | None = None
    mfe: str | None = None
    search: str | None = None
    category: str | None = None
    used_only: bool = False


class Named(NamedTuple):
    name: str
    library: str | None
    mfe: str | None
    file: str | None


def _fit(entry: Entry, words: list[str]) -> int | None:
    """Lower is better."""
    names = entry.folded_names
    if (whole := "".join(words)) in names:
        return 0
    if any(whole in name for name in names):
        return 1
    said = " ".join([*names, entry.category or "", entry.description or ""]).lower().replace("-", "")
    return 2 if all(word in said for word in words) else None


def _matching(catalog: Catalog, wanted: Filter) -> Iterator[tuple[str, Shelf, list[Entry]]]:
    """Libraries with the best match first, and among equals the project's own."""
    words, found = folded(wanted.search or "").split(), []
    for name, shelf in catalog.shelves.items():
        if wanted.library and wanted.library.lower() != name.lower():
            continue
        entries = shelf.entries + (shelf.icons_like(name, words[0]) if words else [])
        ranked = [
            (fit, -len(entry.uses), entry.name, place)
            for place, entry in enumerate(entries)
            if (not wanted.category or entry.category == wanted.category.lower())
            and (catalog.uses_of(entry, wanted.mfe) if wanted.used_only else catalog.is_in(entry, wanted.mfe))
            and (fit := _fit(entry, words) if words else 0) is not None
        ]
        if ranked := sorted(ranked):
            found.append(
                (ranked[0][0], not shelf.own, name != PROJECT, name, [entries[one[-1]] for one in ranked])
            )
    for *_, name, entries in sorted(found):
        yield name, catalog.shelves[name], entries


def _encoded(catalog: Catalog, head: Json, entries: list[Entry], detail: bool = True) -> bytes:
    """One by one, since a single call for thousands would hold up the server's other threads."""
    found = map(catalog.component, entries)
    items = [jsonio.encode(one if detail else _summary(one)) for one in found]
    return jsonio.encode_with(head, "components", items)


def _summary(found: Component) -> Json:
    whole: Json = dict(found)
    counts = {count: len(whole[key]) for key, count in _COUNTED.items()}
    return {key: value for key, value in whole.items() if key not in _DETAILS} | counts


def listing(catalog: Catalog, wanted: Filter) -> bytes:
    libraries = [
        _encoded(catalog, shelf.head(name), entries) for name, shelf, entries in _matching(catalog, wanted)
    ]
    return jsonio.encode_with({"scannedAt": catalog.scanned_at}, "libraries", libraries)


def listing_digest(catalog: Catalog, wanted: Filter) -> bytes:
    """Without the time, so that an edit elsewhere or a restart leaves it the same."""
    return hashlib.sha256(catalog.answer(listing, wanted).partition(b",")[2]).digest()[:16]


def pages(catalog: Catalog, wanted: Filter, start: int, stop: int, detail: bool) -> bytes:
    libraries = []
    for name, shelf, entries in _matching(catalog, wanted):
        head = shelf.head(name) | {"total": len(entries)}
        libraries.append(_encoded(catalog, head, entries[start:stop], detail))
    return jsonio.encode_with({}, "libraries", libraries)


def own(catalog: Catalog) -> bytes:
    entries = [entry for shelf in catalog.shelves.values() if shelf.own for entry in shelf.entries]
    library = _encoded(catalog, {"name": PROJECT, "version": catalog.shelves[PROJECT].version}, entries)
    return b'{"library":%b,"scannedAt":%d}' % (library, catalog.scanned_at)


def usage(catalog: Catalog, mfe: str | None) -> bytes:
    files: dict[str, set[str]] = {}
    imports: dict[str, dict[str, list[str]]] = {}
    for entry in catalog.entries:
        for use in catalog.uses_of(entry, mfe):
            files.setdefault(entry.name, set()).add(use.file)
            local = entry.name if "-" in use.tag else use.tag.partition(".")[0]
            files.setdefault(local, set()).add(use.file)
            if use.module:
                imports.setdefault(use.file, {})[local] = [use.module]
    by_name = {name: sorted(files[name]) for name in sorted(files)}
    return jsonio.encode({"usage": by_name, "imports": imports, "scannedAt": catalog.scanned_at})


def find(catalog: Catalog, named: Named) -> list[Entry]:
    def is_of_library(entry: Entry, library: str) -> bool:
        modules = (use.module or "" for use in entry.uses)
        return entry.library.lower() in (library, "") or (not entry.file and library in modules)

    return [
        entry
        for entry in catalog.named(named.name)
        if (not named.library or is_of_library(entry, named.library.lower()))
        and (not named.file or named.file == (entry.file or catalog.component(entry)["sourceFile"]))
        and catalog.is_in(entry, named.mfe)
    ]


def missing(catalog: Catalog, named: Named) -> str:
    where = "".join(f" in {place}" for place in named[1:] if place)
    names = (entry.name for entry in catalog.entries if entry.is_listed and entry.name != named.name)
    hint = hints.for_unknown(named.name, names, "annotask_get_components")
    return f"no component {named.name}{where}. {hint}"


def details(catalog: Catalog, named: Named) -> bytes:
    listed = [entry for entry in find(catalog, named) if entry.is_listed]
    listed = listed or [
        icon
        for library, shelf in catalog.shelves.items()
        for icon in shelf.icons_like(library, named.name.lower())
        if icon.name == named.name and named.library in (None, library)
    ]
    if not (entries := [entry for entry in listed if entry.name == named.name] or listed):
        raise AnnotaskError("not_found", f"name: there is {missing(catalog, named)}")
    if len(entries) > 1:
        entries.sort(key=lambda entry: -len(entry.uses))
        candidates = [
            {
                "library": entry.library,
                "module": one["module"],
                "sourceFile": one["sourceFile"],
                "useCount": len(entry.uses),
            }
            for entry in entries[:MAX_CANDIDATES]
            for one in [catalog.component(entry)]
        ]
        message = f"{len(entries)} components are named {named.name}. Give `library` or `file` to choose one."
        return jsonio.encode({"ambiguous": True, "message": message, "candidates": candidates})
    (entry,) = entries
    sites = [
        catalog.place_of(use) | {"tag": use.tag}
        for use in sorted(catalog.uses_of(entry, named.mfe), key=_by_place)[:MAX_USES]
    ]
    more = {"library": entry.library, "version": catalog.shelves[entry.library].version, "uses": sites}
    return jsonio.encode({**catalog.component(entry), **more})


def _by_place(use: Use) -> tuple[str, int, int]:
    return use.file, use.cell or 0, use.line
