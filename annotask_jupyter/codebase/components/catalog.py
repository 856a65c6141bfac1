"""Every component that the project has, can import or uses, joined with its uses."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from itertools import chain

from annotask_jupyter.codebase import places
from annotask_jupyter.codebase.components.definitions import Definitions, folded
from annotask_jupyter.codebase.components.entries import Entry, Shelf
from annotask_jupyter.codebase.components.implied import with_implied
from annotask_jupyter.codebase.components.model import Component, Library, Use, component
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python import components as python
from annotask_jupyter.codebase.workspace import Workspace
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project

PROJECT = "Project"
IS_TEST = re.compile(r"\.(?:test|spec|stories|story)\.|(?:^|/)(?:__tests__|__mocks__|tests?|e2e)/")
_REMEMBERED_ANSWERS = 32
_TOLD = ("description", "deprecated", "line", "endLine", "framework")
_GLOBAL_FRAMEWORKS = ("vue", "custom-element")


class Catalog:
    def __init__(
        self, project: Project, code: Code, installed: list[Library], uses: dict[str, list[Use]]
    ) -> None:
        self.code, self.installed, self.uses_by_file = code, installed, uses
        self.scanned_at = now_ms()
        self.workspace = code.layout.table(Workspace)
        self.shelves = {PROJECT: Shelf(self.workspace.packages["."].version, own=True)}
        """By library."""
        self.entries: list[Entry] = []
        """With those that are used but not listed, such as a context's provider."""
        self._answers: dict[tuple[object, ...], bytes] = {}
        self._cell_ids = cache(partial(places.cell_ids, project))
        self._filled: dict[Entry, Component] = {}
        self._by_place: dict[tuple[str | None, str], Entry] = {}
        self._by_alias: dict[tuple[str, str], Entry] = {}
        self._global: dict[str, Entry] = {}
        self._add_own()
        self._add_libraries([*python.libraries(code), *installed])
        self._add_uses(chain(*uses.values(), python.uses(code)))
        self._rendering = {entry.library for entry in self.entries if not entry.file and entry.is_rendered}
        self._rendering -= {"", "react", "vue"}
        self.entries = [entry for entry in self.entries if self._settle(entry)]

    def answer(self, make: Callable[..., bytes], *arguments: object) -> bytes:
        """`make(self, *arguments)`, remembered."""
        if (known := self._answers.get(key := (make, *arguments))) is None:
            if len(self._answers) >= _REMEMBERED_ANSWERS:
                self._answers = {}
            known = self._answers[key] = make(self, *arguments)
        return known

    def _add(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        self._by_place.setdefault((entry.file or entry.library, entry.name), entry)
        return entry

    def _library_of(self, file: str) -> str:
        package = self.workspace.package_of(file)
        if package.folder == "." or not (package.is_member or package.mfe):
            return PROJECT
        if package.name not in self.shelves:
            self.shelves[package.name] = Shelf(package.version, own=True)
        return package.name

    def _add_own(self) -> None:
        for file, facts in self.code.of("components").items():
            library, is_listed = self._library_of(file), not IS_TEST.search(file)
            for defined in facts["defined"].values():
                self._add(
                    Entry(defined["name"], library, file, None, defined, [], is_listed, "unsure" in defined)
                )

    def _add_libraries(self, found: list[Library]) -> None:
        for library in found:
            name, own = library["name"], library.get("own", False)
            shelf = Shelf(library["version"], own, [], library.get("icons", []), library.get("problem"))
            self.shelves.setdefault(name, shelf)
            for one in library["components"]:
                entry = self._add(Entry(one["name"], name, one["sourceFile"] if own else None, one))
                self._by_place.setdefault((one["module"], "default"), entry)
                self._by_alias[one["module"], one["name"]] = entry
                for alias in (one["name"], *one["tags"]):
                    self._by_alias.setdefault((name, alias), entry)
                    self._by_alias.setdefault((name, folded(alias)), entry)
                    if one.get("framework", "vue") in _GLOBAL_FRAMEWORKS:
                        self._global.setdefault(folded(alias), entry)

    def _add_uses(self, uses: Iterable[Use]) -> None:
        found: dict[tuple[object, ...], list[Use]] = {}
        for use in uses:
            if (key := use[:4]) not in found:
                found[key] = self._entry_of(use).uses
            found[key].append(use)

    def _entry_of(self, use: Use) -> Entry:
        name, place, get = use.name, use.definition or use.library, self._by_place.get
        if entry := (use.library and self._by_alias.get((use.module or "", name))) or get((place, name)):
            return entry
        if use.definition:
            is_variable = use.definition == use.file
            is_listed = "." not in name and not is_variable and not IS_TEST.search(use.definition)
            known = component(name, use.definition, sourceFile=use.definition, extraction="name-only")
            return self._add(
                Entry(name, self._library_of(use.definition), place, known, None, [], is_listed, True)
            )
        if use.library:
            entry = self._by_alias.get((use.library, name)) or self._by_alias.get((use.library, use.tag))
            if use.module and use.module != use.library and self._imported_name(use) == "default":
                last = folded(use.module.rpartition("/")[2])
                entry = get((use.module, "default")) or self._by_alias.get((use.library, last)) or entry
        elif not use.module:
            entry = self._global.get(folded(name))
        entry = entry or get((use.library or "", name))
        known = component(name, use.module or use.library or "", extraction="name-only")
        return entry or self._add(
            Entry(name, use.library or "", None, known, None, [], bool(use.library), True)
        )

    def _imported_name(self, use: Use) -> str:
        imported = self.code.of("imports").get(use.file, {}).get("names", {}).get(use.tag)
        return str(imported[1]) if imported else ""

    def _rename(self, entry: Entry) -> None:
        """A barrel may export a file's component under another name, which is then the one to import."""
        uses = [use for use in entry.uses if use.module and use.module[0] != "."] or entry.uses
        if entry.defined and uses and all(use.tag != entry.name for use in uses):
            names = Counter(map(self._imported_name, uses))
            del names[""], names["default"]
            if names and entry.name not in names:
                entry.name = names.most_common(1)[0][0]

    def _settle(self, entry: Entry) -> bool:
        """A name that is only passed around, and never rendered, may be a class or a schema."""
        if entry.is_unsure and not entry.is_rendered:
            is_icon = "icon" in (entry.file or entry.library) or entry.library.startswith("lucide")
            is_part = entry.library in self._rendering and not entry.name.endswith("Context")
            if not (entry.uses and (is_icon or is_part)):
                return False
        self._rename(entry)
        entry.is_listed &= not (entry.is_unsure and entry.name.endswith("Context"))
        if entry.is_listed:
            if entry.library not in self.shelves:
                asked = self.workspace.package_of(entry.uses[0].file).dependencies.get(entry.library, "")
                self.shelves[entry.library] = Shelf(asked, own=False)
            self.shelves[entry.library].entries.append(entry)
        return True

    @cached_property
    def _by_name(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self.entries:
            for name in entry.folded_names:
                found.setdefault(name, []).append(entry)
        return found

    def named(self, name: str) -> list[Entry]:
        """Those with exactly this name or alias, else those that differ in letter case or hyphens."""
        found = self._by_name.get(folded(name), [])
        return [entry for entry in found if name == entry.name or name in entry.aliases] or found

    def uses_of(self, entry: Entry, mfe: str | None) -> list[Use]:
        return [use for use in entry.uses if self.workspace.is_in(use.file, mfe)] if mfe else entry.uses

    def place_of(self, use: Use) -> Json:
        place = {"file": use.file, "line": use.line}
        if use.cell is not None and use.cell < len(ids := self._cell_ids(use.file)):
            place["cell"] = ids[use.cell]
        return place

    def is_in(self, entry: Entry, mfe: str | None) -> bool:
        """Whether a micro-frontend defines it, depends on its package or uses it."""
        if not mfe or (entry.file and self.workspace.is_in(entry.file, mfe)):
            return True
        return entry.library in self._dependencies.get(mfe, ()) or bool(self.uses_of(entry, mfe))

    @cached_property
    def _dependencies(self) -> dict[str | None, set[str]]:
        found: dict[str | None, set[str]] = {}
        for package in self.workspace.packages.values():
            for name in (package.mfe, package.name):
                found.setdefault(name, set()).update(package.dependencies, package.python_dependencies)
        return found

    def component(self, entry: Entry) -> Component:
        if entry not in self._filled:
            found = entry.known.copy() if entry.known else self._own(entry)
            found["useCount"] = len(entry.uses)
            self._filled[entry] = with_implied(found)
        return self._filled[entry]

    def _own(self, entry: Entry) -> Component:
        file, defined = entry.file or "", entry.defined or {}
        told = {key: defined[key] for key in _TOLD if key in defined}
        found = component(entry.name, entry.module, tags=sorted(entry.aliases), sourceFile=file, **told)
        found["category"] = entry.category
        self.code.table(Definitions).fill(found, file, defined)
        return found
