"""The shape of what a data source gives: from its endpoint's schema, or else from its own types."""

from annotask_jupyter.codebase import places
from annotask_jupyter.codebase.data import catalog
from annotask_jupyter.codebase.data.details import details
from annotask_jupyter.codebase.data.queries import GetDetails
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.schemas.api import without_nulls
from annotask_jupyter.codebase.schemas.matching import resolve
from annotask_jupyter.codebase.schemas.model import GetShape
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project

_MAX_CANDIDATES = 20
_PLACE = ("name", "kind", "file", "line", "cell", "method", "endpoint")


def _picked(found: Json, *keys: str) -> Json:
    return without_nulls({key: found.get(key) for key in keys})


def _shape(project: Project, code: Code, entry: Json, args: GetShape) -> Json:
    node = catalog.node_of(code, entry)
    # A store that makes several requests does not have the shape of any one of them.
    is_mixed = node and not node.is_request and sum(one.is_request for one in node.calls) > 1
    url = None if is_mixed else entry.get("resolved_endpoint") or entry.get("endpoint")
    match = resolve(project, code, entry["method"], url) if url and entry.get("method") else None
    if match and (schema := match["operation"].get("response_schema")):
        named = _picked(match, "schema_location", "schema_kind", "confidence", "response_schema_ref")
        return {"shape_source": "api-schema", **named, "response_schema": schema}
    found = details(code, GetDetails.model_validate(args.model_dump(exclude_none=True)))
    typed = _picked(found, "signature", "return_type", "referenced_types")
    return {"shape_source": "source-details" if typed else "none", **typed}


def shape_of(project: Project, code: Code, args: GetShape) -> Json:
    """In the shape of `DataShape`."""
    found = catalog.find(code, args.name, args.kind, args.file, args.method, args.line)
    if len(found) == 1:
        answer = _picked(found[0], *_PLACE) | _shape(project, code, found[0], args)
    else:
        candidates = [_picked(one, *_PLACE) for one in found[:_MAX_CANDIDATES]]
        answer = without_nulls({"name": args.name, "shape_source": "none", "candidates": candidates or None})
    return dict(places.with_cell_ids(project, answer))
