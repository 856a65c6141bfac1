"""The Python API's face on the sketches and the design session."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from annotask_jupyter.api.records import Record, Records
from annotask_jupyter.api.results import TaskResult, html_table
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.design.layout import Shape
from annotask_jupyter.design.wireframe import route_in
from annotask_jupyter.workflows.session import Session


class Directions(Records[Record]):
    noun = "directions"
    shown = ("description", "location", "number")
    columns = ("number", "op", "description", "file", "line", "blockId")


class Entries(Records[Record]):
    noun = "entries"
    shown = ("status", "description", "route", "location", "ordinal")
    columns = ("id", "status", "description", "route", "file", "line")


class Sketch(Record):
    """A route's canvas, as it is stored."""

    def _repr_html_(self) -> str:
        shapes = map(Shape.of, self["blocks"])
        rows = ((one.block["id"], one.label, one.block["kind"], *map(round, one.now)) for one in shapes)
        return html_table(rows, ("id", "block", "kind", "x", "y", "width", "height"), figures=4)


def _sketch_in(wireframe: Json, route: str) -> Sketch:
    if not (canvas := route_in(wireframe, route).get("canvas")):
        raise AnnotaskError("not_found", f"route: {route} has no sketch")
    return Sketch(canvas)


class DesignSession:
    def __init__(self, session: Session) -> None:
        self._call = session.call

    def entries(self) -> Entries:
        """The edits and directions that have not been accepted yet."""
        return Entries(
            Record(
                one,
                status=one["live"]["status"],
                description=one["change"].get("description"),
                file=one["anchor"]["file"],
                line=one["anchor"]["line"],
            )
            for one in self._call("design_session.get")["entries"]
        )

    def apply(self, route: str, **options: Any) -> TaskResult:
        """One task of the route's sketch and all waiting edits. `only` may be "sketch" or "edits"."""
        applied = self._call("design_session.apply", route=route, **options)
        return TaskResult.of(self._call("tasks.get", task_id=applied["taskId"]))

    def batches(self) -> list[Record]:
        """Oldest first."""
        return [Record(batch) for batch in self._call("design_session.snapshots")["batches"]]

    def undo(self) -> Record:
        """Undo the newest batch."""
        if not (batches := self.batches()):
            raise AnnotaskError("conflict", "The session has no batch to undo.")
        return Record(self._call("design_session.undo_batch", batchId=batches[-1].id))

    def detach(self, file: str) -> None:
        """Keep a file as it is, whatever is undone or discarded."""
        self._call("design_session.detach_file", file=file)

    def discard(self) -> Record:
        """Undo every batch, and remove all entries and sketches."""
        return Record(self._call("design_session.discard"))

    def _repr_html_(self) -> str:
        return self.entries()._repr_html_()


class Wireframes:
    def __init__(self, session: Session) -> None:
        self._call = session.call
        self._design_session = DesignSession(session)

    def list(self) -> list[str]:
        """The routes that have a sketch."""
        return [one["route"] for one in self._call("wireframes.get")["routes"] if one.get("canvas")]

    def get(self, route: str) -> Sketch:
        return _sketch_in(self._call("wireframes.get", route=route), route)

    @contextmanager
    def edit(self, route: str) -> Iterator[Sketch]:
        """Change the sketch in a `with` block. If someone else changes it meanwhile, that is a conflict."""
        found = self.get(route)
        yield (sketch := Sketch(deepcopy({**found})))
        wireframe = self._call("wireframes.get")
        if _sketch_in(wireframe, route) != found:
            raise AnnotaskError("conflict", f"route: the sketch of {route} has changed meanwhile")
        route_in(wireframe, route).update(canvas=sketch, updatedAt=now_ms())
        self._call("wireframes.put", **wireframe | {"updatedAt": now_ms()})

    def directions(self, route: str) -> Directions:
        """How the sketch differs from the page."""
        return Directions(map(Record, self._call("wireframes.directions", route=route)["directions"]))

    def implement(self, route: str) -> TaskResult:
        """Make the task that builds the sketch."""
        return self._design_session.apply(route, only="sketch")

    def _repr_html_(self) -> str:
        rows = [(route, len(self.directions(route))) for route in self.list()]
        return html_table(rows, ("route", "directions"), figures=1) if rows else "<p>No sketches.</p>"
