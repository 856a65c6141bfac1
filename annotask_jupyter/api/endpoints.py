"""The Python API's face on the requests that an app was seen to make."""

from typing import TYPE_CHECKING, Any

from annotask_jupyter.api.records import place_of
from annotask_jupyter.api.results import html_table
from annotask_jupyter.codebase.endpoints.model import Catalog, Endpoint
from annotask_jupyter.workflows.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = ("method", "origin", "pattern", "count", "statuses", "avgMs", "maxMs", "routes", "lastSeenAt")
_JOINED = ("sources", "operation", "handler")


def _join_of(row: Endpoint) -> dict[str, Any]:
    handler = row.handler
    return {
        "sources": row.matchedSources or [],
        "operation": row.matchedOperationId or row.matchedOperationPath,
        "handler": handler and place_of(handler.file, handler.line, handler.cell),
    }


class Endpoints:
    """The filters are `route`, `method`, `search` and `orphans_only`."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    def list(self, **filters: Any) -> list[Endpoint]:
        """The last seen first. With `enrich=False` they are not joined with the code."""
        return Catalog.model_validate(self._call("endpoints.list", **{"enrich": True} | filters)).endpoints

    def clear(self) -> None:
        self._call("endpoints.clear")

    def to_frame(self, **filters: Any) -> "DataFrame":
        """One row an endpoint. It needs pandas."""
        import pandas as pd

        rows = [
            dict(row) | _join_of(row) | {"routes": [seen.route for seen in row.routes]}
            for row in self.list(**filters)
        ]
        frame = pd.DataFrame(rows, columns=[*_COLUMNS, *_JOINED]).astype({"avgMs": float, "maxMs": float})
        frame["lastSeenAt"] = pd.to_datetime(frame["lastSeenAt"], unit="ms", utc=True)
        return frame

    def _repr_html_(self) -> str:
        rows = []
        for row in self.list():
            sources, operation, handler = _join_of(row).values()
            seen = (row.method, row.origin + row.pattern, row.count, row.statuses)
            rows.append((*seen, ", ".join(sources), operation or "", handler or ""))
        return (
            html_table(rows, ("method", "pattern", "count", "statuses", *_JOINED))
            if rows
            else "<p>No calls.</p>"
        )
