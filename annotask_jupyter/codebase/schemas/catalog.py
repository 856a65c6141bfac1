"""Every schema of a project: those in its files, and those that its running apps serve."""

from collections.abc import Callable
from functools import cached_property
from itertools import dropwhile

from annotask_jupyter.codebase.facts.kinds import KINDS, SCHEMA_FILES
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.schemas.addresses import Address, Templates, is_mount_point, split
from annotask_jupyter.codebase.schemas.api import Api, Entry
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project

Found = tuple[Api, Entry]


def _apis_in(code: Code, schemas: dict[str, Json]) -> list[Api]:
    if not schemas:
        return []
    # Late, since every CLI call imports this module, and these bring in the parsers.
    from annotask_jupyter.codebase.schemas import documents, fields, procedures

    def of_kind(*kinds: str) -> dict[str, Json]:
        return {location: facts for location, facts in schemas.items() if facts.get("kind") in kinds}

    split_schemas = (location for location, facts in of_kind("openapi").items() if facts["has_other_files"])
    folders = tuple(location[: location.rfind("/") + 1] for location in split_schemas)
    # Beside a schema that is split over files, those with no `$schema` are its parts.
    whole = {
        location: facts
        for location, facts in of_kind("jsonschema").items()
        if "$schema" in facts["document"] or not location.startswith(folders)
    }
    return [
        *(documents.api_of(code, *found) for found in of_kind("openapi").items()),
        *fields.apis_of(of_kind("graphql")),
        *procedures.apis_of(code, of_kind("trpc")),
        *(documents.api_of(code, *found) for found in whole.items()),
    ]


def _identity(api: Api) -> object:
    return api.kind, api.title, frozenset((entry.method, entry.path) for entry in api.entries)


def _apis(code: Code, served: dict[str, Json]) -> list[Api]:
    """An app's own come first, being the more current. One that a file has too is listed once."""
    in_files = _apis_in(code, code.of("schemas"))
    if not served:
        return in_files
    known, fresh = set(map(_identity, in_files)), []
    for address, facts in served.items():
        for api in _apis_in(code, {address: facts.get("schemas", {})}):
            if _identity(api) not in known:
                known.add(_identity(api))
                fresh.append(_as_served(api, facts["in_repo"] or _is_handled(code, api)))
    return fresh + in_files


def _is_handled(code: Code, api: Api) -> bool:
    from annotask_jupyter.codebase.python import handlers

    return any(
        handlers.resolve(code, entry.method, "/".join(("", *server.segments)) + entry.path)
        for entry in api.entries[:20]
        for server in entry.servers
    )


def _as_served(api: Api, in_repo: bool) -> Api:
    api.is_served, api.in_repo, api.origin = True, in_repo, (origin := split(api.location).origin)
    for entry in api.entries:
        entry.file = entry.line = None
        entry.servers = [*entry.servers, *(Address(origin, one.segments) for one in entry.servers)]
    return api


class Catalog:
    def __init__(self, code: Code, served: dict[str, Json]) -> None:
        self.code = code
        self.served = served
        self.apis = _apis(code, served)
        self.answers: dict[object, bytes] = {}
        self.joins: dict[tuple[str, str], Json] = {}
        """Both are remembered for as long as the code and the schemas stay the same."""

    @cached_property
    def problems(self) -> list[Json]:
        """In the shape of `SchemaProblem`."""
        found = {
            path: reason
            for path, reason in self.code.of("problem").items()
            if path.lower().endswith(SCHEMA_FILES) and not f"/{path.lower()}".endswith(KINDS["manifest"])
        }
        found |= {address: facts["problem"] for address, facts in self.served.items() if "problem" in facts}
        found |= {api.location: reason for api in self.apis if (reason := api.problem())}
        return [{"location": location, "reason": reason} for location, reason in found.items()]

    @cached_property
    def by_path(self) -> Templates[tuple[Api, Entry, bool]]:
        """The operations that have an HTTP path, and whether a start such as `/api/v1` was cut off it."""
        templates: Templates[tuple[Api, Entry, bool]] = Templates()
        for api in self.apis:
            for entry in api.entries if api.kind == "openapi" else ():
                segments = split(f"/{entry.path.lstrip('/')}").segments
                templates.add(segments, (api, entry, False))
                if len(rest := tuple(dropwhile(lambda one: is_mount_point((one,)), segments))) < len(
                    segments
                ):
                    templates.add(rest, (api, entry, True))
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
    is_per_folder = True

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
