"""What the code knows of a call that was seen: who makes it, what describes it, and what serves it."""

import re
from typing import Any
from urllib.parse import quote

from annotask_jupyter.codebase import places
from annotask_jupyter.codebase.data import catalog as data
from annotask_jupyter.codebase.data.graph import Graph
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python import handlers
from annotask_jupyter.codebase.schemas.addresses import Address, Fit, Templates, is_mount_point, split
from annotask_jupyter.codebase.schemas.catalog import Catalog
from annotask_jupyter.codebase.schemas.matching import best_match
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project

MAX_SOURCES = 20
_NOT_IN_BROWSER = re.compile(r"(?:^|/)(?:server|scripts)/|[.+]server\.\w+$|\.(?:py|ipynb)$")
_PLACE = ("name", "kind", "file", "line", "cell")


class _Callers:
    """The static data sources, by what they request."""

    def __init__(self, code: Code) -> None:
        self._by_path: Templates[tuple[str, Any]] = Templates()
        self._procedures: dict[str, list[Any]] = {}
        # A hook or a store has the endpoint of a function that it calls, and that function is the maker.
        indirect = {id(node.entry) for node in code.table(Graph).nodes if not node.is_request}
        for entry in (entry for entry in data.entries(code) if id(entry) not in indirect):
            endpoint = entry.get("resolved_endpoint") or entry.get("endpoint")
            # Without a method, Python's is a file or a table.
            if not endpoint or (entry.get("language") == "python" and not entry.get("method")):
                continue
            if entry["kind"] == "rpc" and "/" not in endpoint:
                self._procedures.setdefault(endpoint, []).append(entry)
            elif entry["kind"] == "graphql" and "/" not in endpoint:
                self._procedures.setdefault("graphql", []).append(entry)  # all go to one address
            else:
                origin, segments = split(endpoint)
                self._by_path.add(segments, (origin, entry))

    def of(self, method: str, address: Address) -> list[Any]:
        fits = [fit for fit in self._by_path.fits(address.segments) if _could_make(fit, method, address)]
        # `/users/me` is the work of the code that names it, and not of `/users/{id}` too.
        most = max((fit.literal for fit in fits), default=0)
        called = "".join(address.segments[-1:]).split(",")
        called = called if address.segments[1:] or called == ["graphql"] else []
        return [
            *(fit.value[1] for fit in fits if fit.literal == most),
            *(entry for name in called for entry in self._procedures.get(name, ())),
        ]


def _could_make(fit: Fit[tuple[str, Any]], method: str, address: Address) -> bool:
    origin, entry = fit.value
    if (entry.get("method") or method).upper() != method or (address.segments and not fit.literal):
        return False
    if origin and "{" not in origin:
        # A call to the app's own port is recorded without its origin.
        is_own = not address.origin and Address(origin, ()).is_local
        return not fit.prefix and (Address(origin, ()).host == address.host or is_own)
    if _NOT_IN_BROWSER.search(entry["file"]):
        return not fit.prefix  # its unknown base is some other service's
    if entry.get("via") == "fetch" and not entry.get("dynamic_endpoint"):
        return not fit.prefix and not address.origin  # no client stands between to add a base
    if entry.get("dynamic_endpoint") and not entry.get("resolved_endpoint") and fit.literal >= 2:
        return True
    return is_mount_point(fit.prefix)


def handler_of(project: Project, code: Code, method: str | None, url: str) -> Json | None:
    """In the shape of `EndpointHandler`. A call to another machine has none."""
    address = split(url)
    ending = "/" if url.partition("?")[0].endswith("/") and address.segments else ""
    path = "/" + "/".join(quote(segment, "{}") for segment in address.segments) + ending
    found = handlers.resolve(code, (method or "GET").upper(), path) if address.is_local else None
    return dict(places.with_cell_ids(project, found)) if found else None


def joined(project: Project, catalog: Catalog, method: str, url: str) -> Json:
    """The fields that an `Endpoint` gains."""
    if (key := (method, url)) not in catalog.joins:
        catalog.joins[key] = _join(project, catalog, method, url)
    return catalog.joins[key]


def _join(project: Project, catalog: Catalog, method: str, url: str) -> Json:
    sources = catalog.code.table(_Callers).of(method, split(url))[:MAX_SOURCES]
    fields: Json = {"handler": handler_of(project, catalog.code, method, url)}
    if sources:
        fields["matchedSources"] = list(dict.fromkeys(entry["name"] for entry in sources))
        found = [{key: entry[key] for key in _PLACE if key in entry} for entry in sources]
        fields["matchedPlaces"] = places.with_cell_ids(project, found)
    if match := best_match(catalog, url, method):
        fields |= {
            "matchedSchemaLocation": match.api.location,
            "matchedOperationId": match.entry.id,
            "matchedOperationMethod": match.entry.method,
            "matchedOperationPath": match.entry.path,
            "matchConfidence": match.confidence,
        }
    return fields
