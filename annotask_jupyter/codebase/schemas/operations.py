"""List the API schemas, read one operation, and find the one for an address."""

from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.codebase.schemas import model
from annotask_jupyter.codebase.schemas.api import FULL_BUDGET
from annotask_jupyter.codebase.schemas.catalog import Catalog, catalog_of
from annotask_jupyter.codebase.schemas.matching import best_match
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Stored
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation

MAX_CANDIDATES, MAX_PROBLEMS = 20, 100
_AGENT_BUDGET, _AGENT_SCHEMAS, _AGENT_OPERATIONS = 40_000, 60, 400
_LISTING_BUDGET, _LEAST_BUDGET = 1_000_000, 300


def _catalog(call: Call) -> Catalog:
    return catalog_of(call.project, code_of(call.project))


def _listing(catalog: Catalog, args: model.ListSchemas) -> bytes:
    apis = [api for api in catalog.apis if args.kind in (None, api.kind)]
    count = sum(len(api.entries) for api in apis)
    budget = max(_LEAST_BUDGET, min(FULL_BUDGET, _LISTING_BUDGET // (count or 1)))
    schemas = [
        jsonio.encode_with(
            api.describe(),
            "operations",
            [jsonio.encode(entry.describe(budget)) for entry in api.entries if args.detail],
        )
        for api in apis
    ]
    head = {"scannedAt": catalog.code.scanned_at, "problems": catalog.problems[:MAX_PROBLEMS]}
    return jsonio.encode_with(head, "schemas", schemas)


def _compact(listing: Json, args: model.ListSchemas) -> Json:
    """A long listing becomes a table of contents."""
    if len(jsonio.encode(listing)) <= _AGENT_BUDGET:
        return listing
    schemas, room = [], _AGENT_OPERATIONS
    for schema in listing["schemas"][:_AGENT_SCHEMAS]:
        kept = [{key: one[key] for key in ("method", "path")} for one in schema["operations"][:room]]
        schemas.append(schema | {"operations": kept})
        room -= len(kept)
    note = (
        f"Shortened to at most {_AGENT_SCHEMAS} schemas and {_AGENT_OPERATIONS} operations, without bodies."
        " Ask for one operation by its path, or resolve an address."
    )
    return listing | {"schemas": schemas, "note": note}


@operation(
    "schemas.list",
    access="agent",
    prefers_server=True,
    route=Route("GET", "api-schemas"),
    tool=Tool("annotask_get_api_schemas", present=_compact),
    command=Command("api-schemas"),
)
def list_schemas(call: Call, args: model.ListSchemas) -> Stored[model.ApiSchemas]:
    """The OpenAPI, GraphQL, tRPC and JSON schemas in the project's files and on its running apps."""
    catalog, key = _catalog(call), (args.kind, args.detail)
    if key not in catalog.answers:
        catalog.answers[key] = _listing(catalog, args)
    return Stored(catalog.answers[key])


@operation(
    "schemas.operation",
    access="agent",
    prefers_server=True,
    route=Route("GET", "api-operation"),
    tool=Tool("annotask_get_api_operation"),
    command=Command("api-operation", positional=("path",)),
)
def get_operation(
    call: Call, args: model.GetOperation
) -> Stored[model.FoundOperation | model.AmbiguousOperation]:
    """One operation with its parameters, request and response, or the ones that could be meant."""
    found = [
        (api, entry)
        for api, entry in _catalog(call).by_name.get(args.path, ())
        if (args.method or entry.method).upper() == entry.method.upper()
        and (args.schema_location or api.location) == api.location
    ][:MAX_CANDIDATES]
    if not found:
        wanted = f"{args.method or ''} {args.path}".strip()
        raise AnnotaskError(
            "not_found", f"path: no schema has {wanted}. For a concrete address, use resolve-endpoint."
        )
    candidates: list[Json] = [
        {
            "schema_location": api.location,
            "schema_kind": api.kind,
            "operation": entry.describe(FULL_BUDGET // len(found)),
        }
        for api, entry in found
    ]
    return Stored(
        jsonio.encode({"ambiguous": True, "candidates": candidates} if found[1:] else candidates[0])
    )


@operation(
    "schemas.resolve",
    access="agent",
    prefers_server=True,
    route=Route("GET", "resolve-endpoint"),
    tool=Tool("annotask_resolve_endpoint"),
    command=Command("resolve-endpoint", positional=("url",)),
)
def resolve_endpoint(call: Call, args: model.ResolveEndpoint) -> Stored[model.ResolvedEndpoint]:
    """The schema operation that best fits a concrete address, and the Python function that serves it."""
    from annotask_jupyter.codebase.schemas.join import handler_of  # it brings in the parsers

    catalog = _catalog(call)
    match = best_match(catalog, args.url, args.method, least=0.1)
    handler = handler_of(call.project, catalog.code, args.method or (match and match.entry.method), args.url)
    found = {"match": match.describe() if match else None}
    return Stored(jsonio.encode(found | {"handler": handler} if handler else found))


@operation(
    "data.shape",
    access="agent",
    prefers_server=True,
    route=Route("GET", "data-source-shape"),
    tool=Tool("annotask_get_data_source_shape"),
    command=Command("data-source-shape", positional=("name",)),
)
def get_shape(call: Call, args: model.GetShape) -> Stored[model.DataShape]:
    """What a data source gives: its endpoint's response schema, or else its signature and types."""
    from annotask_jupyter.codebase.schemas.shapes import shape_of  # it brings in the parsers

    return Stored(jsonio.encode(shape_of(call.project, code_of(call.project), args)))
