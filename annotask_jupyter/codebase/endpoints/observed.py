"""Keeps the observed endpoints, and joins them with the code."""

import re
from typing import Any

from annotask_jupyter.codebase.endpoints.model import Catalog, Endpoint, ObservedCall, SeenOn
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.schemas.catalog import catalog_of
from annotask_jupyter.core import documents
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import looks_secret, redact_path, redact_url

FILE = "runtime-endpoints.json"
UPDATED = "runtime-endpoints:updated"
MAX_ENDPOINTS, MAX_ROUTES, MAX_SAMPLES = 2000, 30, 5
_PLACEHOLDERS = {
    "{id}": re.compile(r"\d+"),
    "{uuid}": re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE),
    "{hex}": re.compile(r"[\da-f]{24,}", re.IGNORECASE),
}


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


def load(project: Project) -> Catalog:
    project.service(_Announcer)
    return documents.read_model(project.store / FILE, Catalog)


def _save(project: Project, catalog: Catalog, endpoints: list[Endpoint]) -> None:
    catalog.updatedAt = now_ms()
    catalog.endpoints = sorted(endpoints, key=lambda endpoint: -endpoint.lastSeenAt)[:MAX_ENDPOINTS]
    documents.write_json(project.store / FILE, catalog.model_dump(exclude_none=True))
    project.service(_Announcer).tell()


def join(project: Project, code: Code, rows: list[Endpoint]) -> list[Endpoint]:
    from annotask_jupyter.codebase.schemas.join import joined  # it brings in the parsers

    schemas = catalog_of(project, code)
    return [
        Endpoint.model_validate(dict(row) | joined(project, schemas, row.method, row.origin + row.path))
        for row in rows
    ]


def joined_catalog(project: Project, code: Code) -> Catalog:
    """Every endpoint, with its data sources, its schema operation and its handler."""
    catalog = load(project)
    catalog.endpoints = catalog.endpoints and join(project, code, catalog.endpoints)
    return catalog


def add(project: Project, calls: list[ObservedCall]) -> None:
    with project.lock():
        catalog = load(project)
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
        _save(project, catalog, list(rows.values()))


def clear(project: Project) -> None:
    with project.lock():
        _save(project, load(project), [])
