"""The shapes of answers about data sources. The answers themselves are plain dicts, without null fields."""

from typing import Literal, NamedTuple

from pydantic import Field

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model

Kind = Literal["composable", "signal", "store", "fetch", "graphql", "loader", "rpc"]
"""In the order that breaks ties."""


class Use(NamedTuple):
    """A place that calls or reads a source."""

    file: str
    line: int
    import_path: str | None = None
    cell: int | None = None
    """The cell's place in its notebook, from 0."""


class _Source(Model):
    kind: Kind
    name: str
    endpoint: str | None = None
    """The address, with `{name}` for each part that is known only at run time. For `rpc` and `graphql`,
    the procedure or the first field. For a hook or store, the first endpoint behind it."""
    method: str | None = None
    """An HTTP method, or `query`, `mutation` or `subscription`."""
    resolved_endpoint: str | None = None
    """With the client's base URL in front, where that is written in the source."""
    dynamic_endpoint: bool | None = None
    """A part of the address is known only at run time."""
    via: str | None = None
    """What makes it, such as `defineStore`, `axios` or `pandas.read_csv`."""
    python_kind: str | None = None
    """What a Python source is, where `kind` is only the nearest."""
    query: str | None = None
    """The text of an SQL query."""
    cached: bool | None = None
    line: int | None = None
    cell: str | None = None
    """For a notebook: the id of the cell that `line` counts in."""


class DataEntry(_Source):
    display_name: str | None = None
    file: str
    """Empty for an endpoint that was only seen at run time."""
    end_line: int | None = None
    owner: str | None = None
    """For a request with no name of its own: the function, hook or store that makes it."""
    used_count: int = 0
    hint_symbols: list[str] | None = None
    """The variables that receive its data."""
    mfe: str | None = None
    language: Literal["javascript", "python"] | None = None
    discovered_by: Literal["static", "runtime"] = "static"


class DataLibrary(Model):
    name: str
    version: str | None = None
    detected_patterns: list[str]
    """What the project imports from it."""


class DataSources(Model):
    libraries: list[DataLibrary]
    project_entries: list[DataEntry]
    """The most used first, and then the endpoints that were only seen at run time."""
    total: int
    """How many entries pass the filters."""
    scannedAt: int
    runtime_endpoints: list[Json] | None = None
    runtime_updated_at: int | None = None


class Example(Model):
    file: str
    line: int
    cell: str | None = None
    snippet: str
    import_path: str | None = None


class ImportPath(Model):
    path: str
    count: int


class DataExamples(Model):
    name: str
    kind: Kind | None = None
    total_found: int
    examples: list[Example]
    import_paths: list[ImportPath]
    truncated: bool
    hint: str | None = None
    """Why there are none."""


class Candidate(_Source):
    file: str | None = None


class DataDetails(Model):
    name: str | None = None
    error: Literal["ambiguous", "not_found"] | None = None
    candidates: list[Candidate] | None = None
    """If it is ambiguous: ask again with the `file`, `line` or `method` of one."""
    kind: Kind | None = None
    file: str | None = None
    line: int | None = None
    cell: str | None = None
    resolved_by: Literal["tree-sitter"] | None = None
    confidence: Literal["high", "medium", "low"] | None = None
    signature: str | None = None
    return_type: str | None = None
    body_excerpt: str | None = None
    excerpt_start_line: int | None = None
    excerpt_end_line: int | None = None
    imports: list[str] | None = None
    siblings: list[Candidate] | None = None
    """The file's other sources."""
    referenced_types: list[str] | None = None
    endpoint: str | None = None
    method: str | None = None
    endpoints: list[Candidate] | None = None
    """The requests behind it, through the hooks and functions that it calls."""


class ContextSource(_Source):
    file: str | None = None
    """The file that `line` is in, if it is not the one that was asked about."""
    module: str | None = None
    """As the file imports it."""
    defined_in: str | None = None
    defined_at: int | None = None
    defined_cell: str | None = None
    through: str | None = None
    """For a request that another source makes: that source's name."""
    prop: str | None = None
    """For a source in a parent component: the prop that it is passed down as."""
    response_schema_ref: str | None = None
    schema_in_repo: bool | None = None
    response_schema: Json | None = None
    """Only for the nearest source that has one."""
    handler: Json | None = None
    """The Python function that serves the endpoint, with its `file` and `line`."""


class ObservedRequest(Model):
    method: str
    endpoint: str
    count: int
    status: int | None = None
    response_schema_ref: str | None = None
    schema_in_repo: bool | None = None
    handler: Json | None = None


class RouteBindings(Model):
    params: str | None = None
    query: str | None = None


class DataContext(Model):
    sources: list[ContextSource] = Field(default_factory=list)
    """The nearest first. `line` is where the file uses each."""
    rendered_identifiers: str | None = None
    """The names that the markup at the line reads, with commas between."""
    route_bindings: RouteBindings | None = None
    observed_calls: list[ObservedRequest] | None = None
    """For a task: what the app was seen to request on the task's route."""


class Probe(Model):
    hasData: bool
    primaryKind: Kind | None = None
    primaryName: str | None = None
