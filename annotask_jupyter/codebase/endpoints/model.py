"""An observed call, the endpoint that it counts for, and what may be asked."""

from typing import Any

from pydantic import Field

from annotask_jupyter.codebase.schemas.model import EndpointHandler
from annotask_jupyter.core.models import Model, Ok, OpenModel

MAX_CALLS = 5000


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
