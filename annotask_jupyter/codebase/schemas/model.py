"""What goes in and out of the schema operations."""

from typing import Literal

from pydantic import Field

from annotask_jupyter.codebase.data.model import Kind
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model

SchemaKind = Literal["openapi", "graphql", "trpc", "jsonschema"]


class ApiParameter(Model):
    name: str
    place: str
    """`path`, `query`, `header` or `cookie`."""
    required: bool = False
    type: str | None = None


class ApiOperation(Model):
    id: str | None = None
    method: str
    """An HTTP method, or `query`, `mutation`, `subscription` or `schema`."""
    path: str
    summary: str | None = None
    deprecated: bool | None = None
    file: str | None = None
    line: int | None = None
    """Where it is declared, if that is known."""
    parameters: list[ApiParameter] | None = None
    request_schema: Json | None = None
    response_schema: Json | None = None
    """A JSON Schema. A `$ref` is left where a type contains itself, or where the size limit was reached."""
    schema_refs: list[str] | None = None
    """The named types of the response."""
    truncated: bool | None = None
    """Whether the size limit was reached."""


class ApiSchema(Model):
    kind: SchemaKind
    source: Literal["file", "dev-server"]
    location: str
    """A path in the project, or an address of a running app."""
    origin: str | None = None
    title: str | None = None
    version: str | None = None
    in_repo: bool
    """Whether the API is defined in this project, and so can be changed here."""
    operation_count: int
    operations: list[ApiOperation]
    """Empty without `detail`."""


class SchemaProblem(Model):
    location: str
    reason: str


class ApiSchemas(Model):
    schemas: list[ApiSchema]
    problems: list[SchemaProblem] = Field(default_factory=list)
    """The schemas that were left out, or read only in part."""
    scannedAt: int


class FoundOperation(Model):
    schema_location: str
    schema_kind: SchemaKind
    operation: ApiOperation


class AmbiguousOperation(Model):
    ambiguous: Literal[True] = True
    candidates: list[FoundOperation]
    """The first 20."""


class SchemaMatch(FoundOperation):
    schema_in_repo: bool
    confidence: float
    """From 0.1 to 1."""
    response_schema_ref: str | None = None
    """A short name for the response, such as `User[]`."""


class EndpointHandler(Model):
    """The FastAPI, Flask or Django function that serves a call."""

    file: str
    line: int
    name: str
    cell: str | None = None
    framework: str | None = None
    route: str | None = None
    methods: list[str] | None = None
    confidence: Literal["high", "low"] | None = None
    """Low where a part of the route is known only at run time."""


class ResolvedEndpoint(Model):
    match: SchemaMatch | None
    handler: EndpointHandler | None = None


class ShapeCandidate(Model):
    name: str
    kind: str | None = None
    file: str | None = None
    line: int | None = None
    cell: str | None = None
    endpoint: str | None = None
    method: str | None = None


class DataShape(ShapeCandidate):
    shape_source: Literal["api-schema", "source-details", "none"]
    schema_location: str | None = None
    schema_kind: SchemaKind | None = None
    confidence: float | None = None
    response_schema_ref: str | None = None
    response_schema: Json | None = None
    """With `api-schema`."""
    signature: str | None = None
    return_type: str | None = None
    referenced_types: list[str] | None = None
    """With `source-details`."""
    candidates: list[ShapeCandidate] | None = None
    """With `none`, when several sources have the name."""


class ListSchemas(Model):
    kind: SchemaKind | None = None
    detail: bool = False
    """Include each schema's operations."""


class GetOperation(Model):
    path: str = Field(min_length=1, max_length=4000)
    """As the schema writes it, such as `/users/{id}`, or a field, a procedure or an operation's id."""
    method: str | None = None
    schema_location: str | None = None


class ResolveEndpoint(Model):
    url: str = Field(min_length=1, max_length=8000)
    """A concrete address or path, such as `/api/users/42`."""
    method: str | None = None


class GetShape(Model):
    name: str = Field(min_length=1)
    """A data source's name."""
    kind: Kind | None = None
    file: str | None = None
    method: str | None = None
    line: int | None = None
