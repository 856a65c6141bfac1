"""The catalog as it is asked for: filtered, and merged with what the app was seen to call."""

from annotask_jupyter.codebase import places
from annotask_jupyter.codebase.data import catalog
from annotask_jupyter.codebase.data.graph import name_for_path
from annotask_jupyter.codebase.data.queries import ListSources
from annotask_jupyter.codebase.endpoints.model import Endpoint
from annotask_jupyter.codebase.endpoints.observed import joined_catalog
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.workspace import Workspace
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project

_SEARCHED = ("name", "display_name", "endpoint", "resolved_endpoint", "query", "python_kind")


def _as_entry(row: Endpoint) -> Json:
    return {
        "kind": "fetch",
        "name": name_for_path(row.pattern) or "root",
        "display_name": f"{row.method} {row.origin}{row.pattern}",
        "file": "",
        "endpoint": row.origin + row.pattern,
        "method": row.method,
        "used_count": row.count,
        "discovered_by": "runtime",
    }


def listing(project: Project, code: Code, args: ListSources) -> Json:
    workspace, needle = code.layout.table(Workspace), (args.search or "").lower()
    found = [one for one in catalog.entries(code) if not args.mfe or workspace.is_in(one["file"], args.mfe)]
    more = Json()
    if args.merge_runtime or args.include_runtime:
        seen = joined_catalog(project, code)
        if args.merge_runtime and not args.mfe:
            found += [_as_entry(row) for row in seen.endpoints if not row.matchedSources]
        if args.include_runtime:
            rows = [row.model_dump(exclude_none=True) for row in seen.endpoints]
            more = {"runtime_endpoints": rows, "runtime_updated_at": seen.updatedAt}
    found = [
        one
        for one in found
        if args.kind in (None, one["kind"])
        and (one["used_count"] or not args.used_only)
        and (not needle or any(needle in one.get(key, "").lower() for key in _SEARCHED))
    ]
    page = found[args.offset :][: args.limit]
    in_cells = iter(places.with_cell_ids(project, [one for one in page if "cell" in one]))
    page = [next(in_cells) if "cell" in one else one for one in page]
    libraries = code.table(catalog.libraries)
    return {
        "libraries": [
            one for one in libraries if (args.library or one["name"]).lower() == one["name"].lower()
        ],
        "project_entries": page,
        "total": len(found),
        "scannedAt": code.scanned_at,
    } | more
