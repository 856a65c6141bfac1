"""Completes the address that one file gave, with what other files export."""

import re

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.modules import Modules
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.redaction import redact_url

_IMPORTED = re.compile(r"\{@([^{}]*)\}")
_UNKNOWN_BASE = re.compile(r"(?:\{[^{}]*\})+(?=/|\w[^/]*/)")
_QUERY_PART = re.compile(r"(?<=[\w}])\{\w*(?:query|params|search|qs|suffix)\w*\}$", re.IGNORECASE)
_MOST_HOPS, _LONGEST = 3, 500


def _expand(code: Code, file: str, address: str, hops: int = _MOST_HOPS) -> str:
    def value(found: re.Match[str]) -> str:
        local, dot, rest = found[1].partition(".")
        origin = code.table(Modules).origin(file, local)
        if origin and origin.file and hops:
            key = rest if origin.name == "*" else origin.name + dot + rest
            if known := code.of("data").get(origin.file, {}).get("constants", {}).get(key):
                return _expand(code, origin.file, known, hops - 1)
        return f"{{{found[1].rpartition('.')[2]}}}"

    return _IMPORTED.sub(value, address)[:_LONGEST]


def _tidy(address: str) -> str:
    place = _QUERY_PART.sub("", redact_url(address).partition("?")[0])
    return "/" + place[found.end() :].removeprefix("/") if (found := _UNKNOWN_BASE.match(place)) else place


def located(code: Code, file: str, request: Json) -> Json:
    """The fields of an entry that say where a request goes."""
    if request["kind"] in ("rpc", "graphql"):
        return {"endpoint": request.get("address"), "method": request.get("method")}
    address, base = (_expand(code, file, request.get(key) or "") for key in ("address", "base"))
    endpoint = _tidy(address)
    if not re.search(r"[^/.:]", re.sub(r"\{[^{}]*\}", "", endpoint)) and endpoint != "/":
        return {"method": request.get("method"), "dynamic_endpoint": True}
    if "://" in endpoint or not base:
        whole = address
    else:
        endpoint = "/" + endpoint.lstrip("/")
        whole = base.rstrip("/") + endpoint
    resolved = _tidy(whole)
    return {
        "endpoint": endpoint,
        "method": request.get("method"),
        "resolved_endpoint": resolved if resolved != endpoint else None,
        "dynamic_endpoint": "{" in whole.partition("?")[0] or None,
    }
