"""Every schema of a project: those in its files, and those that its running apps serve."""

from collections.abc import Callable
from functools import cached_property

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.schemas.addresses import Templates, split
from annotask_jupyter.codebase.schemas.api import Api, Entry
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project

Found = tuple[Api, Entry]


class Catalog:
    def __init__(self, code: Code, served: dict[str, Json]) -> None:
        self.code = code
        self.served = served
        self.apis: list[Api] = []
        self.answers: dict[object, bytes] = {}

    @cached_property
    def by_path(self) -> Templates[Found]:
        """The operations that have an HTTP path."""
        templates: Templates[Found] = Templates()
        for api in self.apis:
            for entry in api.entries if api.kind == "openapi" else ():
                templates.add(split(f"/{entry.path.lstrip('/')}").segments, (api, entry))
        return templates

    @cached_property
    def by_name(self) -> dict[str, list[Found]]:
        """Every operation, by its path and by its id."""
        named: dict[str, list[Found]] = {}
        for api in self.apis:
            for entry in api.entries:
                for name in {entry.path, entry.id or entry.path}:
                    named.setdefault(name, []).append((api, entry))
        return named


class Schemas:
    def __init__(self, project: Project) -> None:
        self.ask_apps: Callable[[Code], dict[str, Json]] = lambda code: {}
        """The server sets it. It gives the facts of what the running apps serve, by address."""
        self._latest: Catalog | None = None

    def catalog(self, code: Code) -> Catalog:
        latest, served = self._latest, self.ask_apps(code)
        if latest is None or latest.code is not code or latest.served != served:
            latest = self._latest = Catalog(code, served)
        return latest


def catalog_of(project: Project, code: Code) -> Catalog:
    return project.service(Schemas).catalog(code)
