"""Keeps the libraries current: each is parsed once for each time that it is installed."""

import hashlib
import marshal
import os
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from annotask_jupyter.codebase.components.model import Component, Library, component
from annotask_jupyter.codebase.facts.kinds import LIBRARY
from annotask_jupyter.codebase.index import cache
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.index.workers import Workers
from annotask_jupyter.codebase.libraries import finding
from annotask_jupyter.codebase.libraries.finding import Candidate
from annotask_jupyter.codebase.resolving import package_name
from annotask_jupyter.core.documents import content_signature, signature
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project

INSTALL_SECONDS = 600
"""A package younger than this may be only half unpacked, so it is read again when an install ends."""

_FOLDER = "libraries"


class _Read(NamedTuple):
    manifest: Any
    """The signature of its `package.json`."""
    markers: Any
    """The signatures of the last install, or None if the package was at rest."""
    facts: dict[str, Any]


def _file(candidate: Candidate) -> str:
    return f"{_FOLDER}/{hashlib.sha256(repr(candidate).encode()).hexdigest()[:24]}.cache"


def _is_young(folder: str) -> bool:
    return time.time_ns() - (signature(folder) or (0,))[-1] < INSTALL_SECONDS * 10**9


def _manifest(candidate: Candidate) -> object:
    return content_signature(os.path.join(candidate.folder, "package.json"))


def _imported(code: Code) -> dict[str, set[str]]:
    """By package: the names that the project takes from it, and its local names for default imports."""
    found: dict[str, set[str]] = {}
    for facts in code.of("imports").values():
        for local, (module, name) in (*facts["names"].items(), *facts["passed_on"].items()):
            if not module.startswith("."):
                found.setdefault(module, set()).add(name if name != "default" else local)
    by_package: dict[str, set[str]] = {}
    for module, names in found.items():
        by_package.setdefault(package_name(module), set()).update(names)
    return by_package


class _Parsed:
    def __init__(self, candidate: Candidate, read: _Read) -> None:
        self.candidate, self.read = candidate, read._replace(facts={})
        self.problem: str | None = read.facts.get("problem")
        self.components, self.icons = (
            [component(**entry) for entry in read.facts.get(key, ())] for key in ("components", "icons")
        )
        self.icon_named: dict[str, Component] = {}
        for icon in self.icons:
            icon["category"] = "display"
            self.icon_named.update(dict.fromkeys((icon["name"], *icon["tags"]), icon))

    def used_icons(self, code: Code) -> list[str]:
        names = code.table(_imported).get(self.candidate.name, ()) if self.icons else ()
        return sorted({self.icon_named[name]["name"] for name in names if name in self.icon_named})

    def library(self, used: list[str]) -> Library:
        listed = self.components + [self.icon_named[name] for name in used]
        found: Library = {
            "name": self.candidate.name,
            "version": self.candidate.version,
            "components": listed,
        }
        if self.icons:
            found["icons"] = self.icons
        if self.problem:
            found["problem"] = self.problem
        return found


class Libraries:
    def __init__(self, project: Project) -> None:
        self.problems: dict[str, str] = {}
        """By manifest: why a library that was asked for could not be read."""
        self._project = project
        # Not the index's own, so that a saved edit never waits for a library.
        self._workers = Workers(batch=1, jobs_for_a_worker=2)
        self._guard = threading.Lock()
        self._wanted: finding.Wanted | None = None
        self._watched: dict[str, object] = {}
        self._parsed: dict[Candidate, _Parsed] = {}
        self._answer: list[Library] = []
        self._answer_for: object = None

    def close(self) -> None:
        self._workers.close()

    def of(self, code: Code) -> list[Library]:
        wanted = code.table(finding.wanted)
        with self._guard:
            if wanted != self._wanted or any(signature(path) != was for path, was in self._watched.items()):
                self._refresh(wanted, str(code.base))
            told = (one for one in self._parsed.values() if one.components or one.icons or one.problem)
            shown = [(one, one.used_icons(code)) for one in told]
            if shown != self._answer_for:
                self._answer, self._answer_for = [one.library(used) for one, used in shown], shown
            return self._answer

    def _refresh(self, wanted: finding.Wanted, base: str) -> None:
        found = finding.find(wanted, base)
        watched: dict[str, object] = {path: signature(path) for path in found.watched}
        markers = [watched[path] for path in found.markers]
        parsed, stale = {}, {}
        for candidate in found.candidates:
            known = self._parsed.get(candidate)
            if known is None and (data := cache.read(self._project, _file(candidate))):
                known = _Parsed(candidate, _Read(*marshal.loads(data)))
            if (
                known
                and known.read.manifest == _manifest(candidate)
                and known.read.markers in (None, markers)
            ):
                parsed[candidate] = known
            else:
                at_rest = not _is_young(candidate.folder)
                stale[LIBRARY + candidate.name] = (
                    candidate,
                    _manifest(candidate),
                    None if at_rest else markers,
                )

        def keep(job: str, facts: bytes) -> None:
            candidate, manifest, install = stale[job]
            read = _Read(manifest, install, marshal.loads(facts))
            parsed[candidate] = _Parsed(candidate, read)
            # A problem may not come again, and a linked package changes without a new version.
            if "problem" not in read.facts and "node_modules" in candidate.folder:
                with suppress(OSError):
                    cache.write(self._project, _file(candidate), marshal.dumps(tuple(read)))

        if stale:
            self._workers.read([(candidate.folder, job) for job, (candidate, *_) in stale.items()], keep)
        self._parsed = {candidate: parsed[candidate] for candidate in found.candidates}
        self._wanted, self._watched = wanted, watched
        problems = {
            Path(
                os.path.relpath(one.candidate.folder, self._project.root), "package.json"
            ).as_posix(): one.problem
            for one in self._parsed.values()
            if one.problem
        }
        if problems != self.problems:
            self.problems = problems
            self._project.events.emit("components:updated", {"scannedAt": now_ms()})
        kept = {self._project.private / _file(candidate) for candidate in found.candidates}
        for file in set((self._project.private / _FOLDER).glob("*.cache")) - kept:
            file.unlink(missing_ok=True)


def of(project: Project, code: Code) -> list[Library]:
    """By name. It is the same list for as long as nothing changes. The first call may take seconds."""
    return project.service(Libraries).of(code)
