"""The observed endpoints, as operations."""

from contextlib import suppress

from pydantic import ValidationError

from annotask_jupyter.codebase.endpoints import observed
from annotask_jupyter.codebase.endpoints.model import (
    Catalog,
    Ingest,
    Ingested,
    ListEndpoints,
    ObservedCall,
)
from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.core.models import Empty, Ok
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation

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
    catalog, needle = observed.load(call.project), (args.search or "").lower()
    catalog.endpoints = [
        row
        for row in catalog.endpoints
        if (not args.route or any(seen.route == args.route for seen in row.routes))
        and row.method == (args.method or row.method).upper()
        and any(needle in text.lower() for text in (row.path, row.pattern, *row.sampleUrls))
    ]
    enrich = args.enrich or args.merge_static
    if catalog.endpoints and (enrich or args.orphans_only):
        joined = observed.join(call.project, code_of(call.project), catalog.endpoints)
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
    observed.add(call.project, calls)
    return Ingested(ingested=len(calls))


@operation("endpoints.clear", access="user", route=Route("DELETE", "runtime-endpoints"))
def clear(call: Call, args: Empty) -> Ok:
    """Forget every observed call."""
    observed.clear(call.project)
    return Ok()
