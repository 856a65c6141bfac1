"""The Python API's face on where a project's data comes from."""

from typing import TYPE_CHECKING, Any

from annotask_jupyter.api.records import Examples, Record, Records, code_html, place_of
from annotask_jupyter.api.results import html_table
from annotask_jupyter.codebase.data.model import DataDetails, DataEntry
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.workflows.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame


class SourceResult(Record):
    optional = (*DataEntry.model_fields, *DataDetails.model_fields)

    def __repr__(self) -> str:
        return f"<DataSource {self.name} [{self.kind}] {self.location}".rstrip() + ">"

    def _repr_html_(self) -> str:
        names = ("name", "kind", "location", "method", "endpoint", "signature", "return_type")
        facts = html_table((name, value) for name in names if (value := getattr(self, name)))
        return facts + (code_html(self.body_excerpt) if self.body_excerpt else "")


class SourceResults(Records[SourceResult]):
    noun = "data sources"
    shown = ("name", "kind", "method", "endpoint", "location", "used_count")
    columns = (
        *("name", "kind", "python_kind", "method", "endpoint", "query", "via"),
        *("file", "cell", "line", "used_count", "mfe"),
    )


class DataSources:
    """The filters are `search`, `kind`, `mfe`, `used_only` and `merge_runtime`."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    def list(self, **filters: Any) -> SourceResults:
        """The most used first, and then the endpoints that were only seen at run time."""
        return SourceResults(map(SourceResult, self._call("data.sources", **filters)["project_entries"]))

    def details(self, name: str, **which: Any) -> SourceResult:
        """Its definition. Where several have the name, choose with `file`, `line`, `kind` or `method`."""
        found = self._call("data.details", name=name, **which)
        if found.get("error") == "ambiguous":
            places = ", ".join(place_of(one.get("file"), one.get("line")) for one in found["candidates"])
            raise AnnotaskError("validation_failed", f"name: {name} is at {places}; add a file or a line")
        if found.get("error"):
            raise AnnotaskError("not_found", f"name: no data source is called {name}")
        return SourceResult(found)

    def examples(self, name: str, limit: int = 3, **which: Any) -> Examples:
        """Up to ten real uses."""
        return Examples.of(self._call("data.examples", name=name, limit=limit, **which))

    def to_frame(self, **filters: Any) -> "DataFrame":
        """One row a source. It needs pandas."""
        return self.list(**filters).to_frame()

    def _repr_html_(self) -> str:
        return self.list()._repr_html_()
