"""The catalog of the requests that the running app was seen to make."""

import re
from contextlib import suppress
from typing import Any

from pydantic import Field, ValidationError

from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.schemas.catalog import catalog_of
from annotask_jupyter.codebase.schemas.model import EndpointHandler
from annotask_jupyter.core import documents
from annotask_jupyter.core.models import Empty, Model, Ok, OpenModel, now_ms
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import looks_secret, redact_path, redact_url

FILE = "runtime-endpoints.json"
UPDATED = "runtime-endpoints:updated"
MAX_ENDPOINTS, MAX_ROUTES, MAX_SAMPLES, MAX_CALLS = 2000, 30, 5, 5000
_PLACEHOLDERS = {
    "{id}": re.compile(r"\d+"),
    "{uuid}": re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE),
    "{hex}": re.compile(r"[\da-f]{24,}", re.IGNORECASE),
}


class ObservedCall(Model):
    method: str = Field(max_length=32)
    pathNoQuery: str = Field(max_length=4000)
    origin: str = Field(default="", max_length=300)
    url: str | None = Field(default=None, max_length=8000)
    route: str = Field(default="", max_length=4000)
    status: int | None = Field(default=None, ge=0, le=999)
    startedAt: float | None = Field(default=None, ge=0, le=2**43)
    durationMs: float | None = Field(default=None, ge=0, le=2**43)


class SeenOn(OpenModel):
    route: str
    count: int = 0
    lastSeenAt: int = 0


class SourcePlace(Model):
    name: str
    kind: str
    file: str
    line: int | None = None
    cell: str | None = None


class Endpoint(OpenModel):
    origin: str
    """Empty for the app's own."""
    method: str
    path: str
    pattern: str
    """The path, with ids replaced by `{id}`, `{uuid}` or `{hex}`."""
    count: int
    firstSeenAt: int
    lastSeenAt: int
    lastStatus: int | None = None
    statuses: list[int] = Field(default_factory=list)
    """0 means that no answer came."""
    routes: list[SeenOn]
    """The pages that made the call."""
    sampleUrls: list[str]
    avgMs: float | None = None
    maxMs: float | None = None
    latencySamples: int = 0
    matchedSources: list[str] | None = None
    """The names of the data sources that make this call. This field and those below come from the join."""
    matchedPlaces: list[SourcePlace] | None = None
    """Where those sources are."""
    matchedSchemaLocation: str | None = None
    matchedOperationId: str | None = None
    matchedOperationMethod: str | None = None
    matchedOperationPath: str | None = None
    matchConfidence: float | None = None
    handler: EndpointHandler | None = None


class Catalog(OpenModel):
    version: str = "1.0"
    updatedAt: int = 0
    endpoints: list[Endpoint] = Field(default_factory=list)
    """The last seen first."""


class ListEndpoints(Model):
    route: str | None = None
    """Only the calls that this page made."""
    method: str | None = None
    search: str | None = None
    """Text in the path, the pattern or a sample URL."""
    orphans_only: bool = False
    """Only the endpoints that no data source in the code is known to call."""
    enrich: bool = False
    """Join each endpoint with its data sources, its schema operation and its handler."""
    merge_static: bool = False
    """Another name for `enrich`."""


class Ingest(Model):
    calls: list[Any] = Field(max_length=MAX_CALLS)
    """Each has `method` and `pathNoQuery`, and may have `origin`, `url`, `route`, `status`, `startedAt`
    and `durationMs`. One that is malformed is not counted."""


class Ingested(Ok):
    ingested: int


def _placeholder(segment: str) -> str:
    for name, shape in _PLACEHOLDERS.items():
        if shape.fullmatch(segment):
            return name
    is_dense = len(segment) >= 16 and 4 * sum(map(str.isdigit, segment)) >= len(segment)
    return "{id}" if (is_dense and any(map(str.isalpha, segment))) or looks_secret(segment) else segment


def _count(endpoint: Endpoint, call: ObservedCall, at: int) -> None:
    endpoint.count += 1
    endpoint.lastSeenAt = max(endpoint.lastSeenAt, at)
    if call.status is not None:
        endpoint.lastStatus = call.status
        endpoint.statuses = list(dict.fromkeys([*endpoint.statuses, call.status]))
    if call.durationMs is not None:
        endpoint.latencySamples += 1
        average = endpoint.avgMs or 0
        endpoint.avgMs = average + (call.durationMs - average) / endpoint.latencySamples
        endpoint.maxMs = max(endpoint.maxMs or 0, call.durationMs)
    if route := redact_path(call.route.partition("?")[0]):
        seen = next((seen for seen in endpoint.routes if seen.route == route), None) or SeenOn(route=route)
        seen.count, seen.lastSeenAt = seen.count + 1, at
        endpoint.routes = [*(other for other in endpoint.routes if other is not seen), seen][-MAX_ROUTES:]
    if call.url:
        endpoint.sampleUrls = list(dict.fromkeys([redact_url(call.url), *endpoint.sampleUrls]))[:MAX_SAMPLES]


class _Announcer:
    """Tells this process's listeners of each new version once, whichever process wrote it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._told = documents.signature(project.store / FILE)
        project.events.subscribe(self._on_event)

    def _on_event(self, name: str, data: Any) -> None:
        if (name, data) == ("file:changed", FILE):
            self.tell()

    def tell(self) -> None:
        told, self._told = self._told, documents.signature(self._project.store / FILE)
        if told != self._told:
            self._project.events.emit(UPDATED, {"updatedAt": now_ms()})


def _load(project: Project) -> Catalog:
    project.service(_Announcer)
    return documents.read_model(project.store / FILE, Catalog)


def _save(project: Project, catalog: Catalog, endpoints: list[Endpoint]) -> None:
    catalog.updatedAt = now_ms()
    catalog.endpoints = sorted(endpoints, key=lambda endpoint: -endpoint.lastSeenAt)[:MAX_ENDPOINTS]
    documents.write_json(project.store / FILE, catalog.model_dump(exclude_none=True))
    project.service(_Announcer).tell()


def _join(project: Project, code: Code, rows: list[Endpoint]) -> list[Endpoint]:
    from annotask_jupyter.codebase.schemas.join import joined  # it brings in the parsers

    schemas = catalog_of(project, code)
    return [
        Endpoint.model_validate(dict(row) | joined(project, schemas, row.method, row.origin + row.path))
        for row in rows
    ]


def joined_catalog(project: Project, code: Code) -> Catalog:
    """Every endpoint, with its data sources, its schema operation and its handler."""
    catalog = _load(project)
    catalog.endpoints = catalog.endpoints and _join(project, code, catalog.endpoints)
    return catalog


_OFFERED = ("route", "method", "search", "orphans_only", "enrich")


@operation(
    "endpoints.list",
    access="agent",
    prefers_server=True,
    route=Route("GET", "runtime-endpoints"),
    tool=Tool("annotask_get_runtime_endpoints", _OFFERED, defaults={"enrich": True}),
    command=Command("runtime-endpoints", fields=_OFFERED, defaults={"enrich": True}),
)
def list_endpoints(call: Call, args: ListEndpoints) -> Catalog:
    """The fetch, XHR and beacon calls that the app made while it was reviewed, grouped by endpoint."""
    catalog, needle = _load(call.project), (args.search or "").lower()
    catalog.endpoints = [
        row
        for row in catalog.endpoints
        if (not args.route or any(seen.route == args.route for seen in row.routes))
        and row.method == (args.method or row.method).upper()
        and any(needle in text.lower() for text in (row.path, row.pattern, *row.sampleUrls))
    ]
    enrich = args.enrich or args.merge_static
    if catalog.endpoints and (enrich or args.orphans_only):
        joined = _join(call.project, code_of(call.project), catalog.endpoints)
        catalog.endpoints = [
            full if enrich else row
            for row, full in zip(catalog.endpoints, joined, strict=True)
            if not (args.orphans_only and full.matchedSources)
        ]
    return catalog


@operation("endpoints.ingest", access="user", route=Route("POST", "runtime-endpoints"))
def ingest(call: Call, args: Ingest) -> Ingested:
    """Add calls to the catalog. Secrets in their addresses are redacted first."""
    calls = []
    for raw in args.calls:
        with suppress(ValidationError):
            calls.append(ObservedCall.model_validate(raw))
    if not calls:
        return Ingested(ingested=0)
    with call.project.lock():
        catalog = _load(call.project)
        rows = {(row.origin, row.method, row.pattern): row for row in catalog.endpoints}
        for seen in calls:
            origin, method, at = redact_url(seen.origin).lower(), seen.method.upper(), seen.startedAt
            path, when = seen.pathNoQuery.partition("?")[0], int(at or now_ms())
            pattern = "/".join(map(_placeholder, path.split("/")))
            if (key := (origin, method, pattern)) not in rows:
                rows[key] = Endpoint(
                    origin=origin,
                    method=method,
                    path=redact_path(path),
                    pattern=pattern,
                    count=0,
                    firstSeenAt=when,
                    lastSeenAt=when,
                    routes=[],
                    sampleUrls=[],
                )
            _count(rows[key], seen, when)
        _save(call.project, catalog, list(rows.values()))
    return Ingested(ingested=len(calls))


@operation("endpoints.clear", access="user", route=Route("DELETE", "runtime-endpoints"))
def clear(call: Call, args: Empty) -> Ok:
    """Forget every observed call."""
    with call.project.lock():
        _save(call.project, _load(call.project), [])
    return Ok()


OPERATIONS = (list_endpoints, ingest, clear)
