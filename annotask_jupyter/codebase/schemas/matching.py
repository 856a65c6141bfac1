"""From a call's address to the operation that describes it."""

from collections.abc import Iterator
from typing import NamedTuple

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.schemas.addresses import Address, Segments, is_mount_point, split
from annotask_jupyter.codebase.schemas.api import Api, Entry
from annotask_jupyter.codebase.schemas.catalog import Catalog, catalog_of
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.project import Project

LIKELY = 0.5
"""The least confidence at which a match is used without being asked for."""
_NAMED_METHODS = ("QUERY", "MUTATION", "SUBSCRIPTION")


class Match(NamedTuple):
    api: Api
    entry: Entry
    confidence: float

    def describe(self) -> Json:
        """In the shape of `SchemaMatch`."""
        operation = self.entry.describe()
        return {
            "schema_location": self.api.location,
            "schema_kind": self.api.kind,
            "schema_in_repo": self.api.in_repo,
            "operation": operation,
            "confidence": self.confidence,
            "response_schema_ref": _response_name(operation),
        }


def _response_name(operation: Json) -> str:
    if names := operation.get("schema_refs"):
        return str(names[0]) + ("[]" if operation.get("response_schema", {}).get("type") == "array" else "")
    return operation.get("id") or f"{operation['method']} {operation['path']}"


def _server_fit(server: Address, address: Address, prefix: Segments) -> float:
    base = server.segments
    if prefix == base:
        by_base = 1.0
    elif not prefix or (base and base[-len(prefix) :] == prefix):
        by_base = 0.9
    elif is_mount_point(prefix[: -len(base)] if base and prefix[-len(base) :] == base else prefix):
        by_base = 0.8
    else:
        by_base = 0.0
    if address.host == server.host or not address.origin:
        return by_base
    if address.is_local:
        # Another local port is most often another service, and sometimes a dev server's proxy.
        return by_base * (0.7 if server.origin and server.is_local else 0.95)
    # A schema that names its hosts is not about any other.
    return by_base * (0.4 if server.is_local else 0)


def _by_path(catalog: Catalog, address: Address, method: str) -> Iterator[Match]:
    for (api, entry, is_cut), prefix, literal in catalog.by_path.fits(address.segments):
        # Source code often leaves that start to its client, but `/v1/users` is not `/v2/users`.
        if is_cut and (prefix or not literal):
            continue
        length = len(address.segments) - len(prefix)
        score = 0.7 + 0.3 * literal / length if length else 1.0
        score *= (0.75 if is_cut else 1) * max(
            _server_fit(server, address, prefix) for server in entry.servers
        )
        if method and method != entry.method:
            score *= 0.9 if (method, entry.method) == ("HEAD", "GET") else 0.25
        yield Match(api, entry, score)


def _by_name(catalog: Catalog, address: Address, method: str) -> Iterator[Match]:
    """A tRPC call ends with its procedures' names. A GraphQL field has no address, only a name."""
    is_bare = not address.origin and len(address.segments) == 1
    is_trpc = any("trpc" in segment.lower() for segment in address.segments[:-1])
    for api, entry in catalog.by_name.get("".join(address.segments[-1:]).partition(",")[0], ()):
        if api.kind == "openapi" or (method in _NAMED_METHODS and method != entry.method.upper()):
            continue
        if is_trpc and api.kind == "trpc":
            yield Match(api, entry, 0.95)
        elif is_bare and method in _NAMED_METHODS:
            yield Match(api, entry, 0.9)
        elif "." in entry.path and api.kind == "trpc":
            yield Match(api, entry, 0.8)
        else:
            yield Match(api, entry, 0.6 if is_bare and not method else 0.3)


def best_match(catalog: Catalog, url: str, method: str | None, least: float = LIKELY) -> Match | None:
    address, method = split(url), (method or "").upper()
    matches = [*_by_path(catalog, address, method), *_by_name(catalog, address, method)]
    best = max(matches, key=lambda match: (match.confidence, match.entry.method == "GET"), default=None)
    return best._replace(confidence=round(best.confidence, 2)) if best and best.confidence >= least else None


def resolve(project: Project, code: Code, method: str | None, url: str) -> Json | None:
    """The likely `SchemaMatch` for an address, a template such as `/users/{id}`, a field or a procedure."""
    match = best_match(catalog_of(project, code), url, method)
    return match.describe() if match else None
