"""The Python API's face on the components that a project has and uses."""

from html import escape
from typing import TYPE_CHECKING, Any

from annotask_jupyter.api.records import Examples, Record, Records, place_of
from annotask_jupyter.api.results import html_table
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.workflows.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

_MEMBERS = {
    "props": ("name", "type", "required", "default", "description"),
    "slots": ("name", "scoped", "description"),
    "events": ("name", "payloadType", "description"),
}


class ComponentResult(Record):
    optional = ("line", "endLine", "cell", "framework", "useCount", "inherits")

    def __repr__(self) -> str:
        return f"<Component {self.name} from {self.module}>"

    def _repr_html_(self) -> str:
        origin = place_of(self.sourceFile, self.line, self.cell) or self.module
        parts = [f"<p><b>{escape(self.name)}</b> in {escape(origin)}. Uses: {self.useCount or 0:,}</p>"]
        parts.append(html_table([[self.description]]) if self.description else "")
        for title, columns in _MEMBERS.items():
            rows = [[member[name] or "" for name in columns] for member in self[title]]
            parts.append(html_table(rows, (title, *columns[1:])) if rows else "")
        return "".join(parts)


class ComponentResults(Records[ComponentResult]):
    noun = "components"
    shown = ("name", "library", "module", "useCount")
    columns = (*shown, "category", "sourceFile", "line", "deprecated", "description", *_MEMBERS)

    def to_frame(self) -> "DataFrame":
        """`props`, `slots` and `events` hold lists of names."""
        frame = super().to_frame()
        for title in _MEMBERS:
            frame[title] = frame[title].map(lambda members: [member["name"] for member in members])
        return frame


class Components:
    """The filters are `search`, `library`, `category`, `mfe` and `used_only`."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    def list(self, **filters: Any) -> ComponentResults:
        return ComponentResults(
            ComponentResult(component, library=library["name"], version=library["version"])
            for library in self._call("components.list", **filters)["libraries"]
            for component in library["components"]
        )

    def get(self, name: str, **which: Any) -> ComponentResult:
        """With its `uses`. Where several have the name, choose with `library`, `file` or `mfe`."""
        found = self._call("components.get", name=name, **which)
        if found.get("ambiguous"):
            choices = (
                f"file={one['sourceFile']!r}" if one["sourceFile"] else f"library={one['library']!r}"
                for one in found["candidates"]
            )
            raise AnnotaskError(
                "validation_failed", f"name: several are called {name}; add {' or '.join(choices)}"
            )
        return ComponentResult(found)

    def examples(self, name: str, limit: int = 3, **which: Any) -> Examples:
        """Up to ten real uses."""
        return Examples.of(self._call("components.examples", name=name, limit=limit, **which))

    def to_frame(self, **filters: Any) -> "DataFrame":
        """One row a component. It needs pandas."""
        return self.list(**filters).to_frame()

    def _repr_html_(self) -> str:
        return self.list()._repr_html_()
