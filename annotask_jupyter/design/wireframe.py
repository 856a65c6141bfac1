"""Operations on the sketches, and on the design session's list of entries."""

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Model, Stored
from annotask_jupyter.core.operations import Call, Command, Route, operation
from annotask_jupyter.design import directions
from annotask_jupyter.design.revised import SessionFile, WireframeFile
from annotask_jupyter.design.session_model import DesignSession, Directions
from annotask_jupyter.design.wireframe_model import Wireframe, WireframeCanvas


class GetWireframe(Model):
    route: str | None = None
    """List only this route."""


class SketchRef(Model):
    route: str


class CompareSketch(Model):
    canvas: WireframeCanvas


def route_in(wireframe: Json, route: str) -> Json:
    """Empty if it has none."""
    return next((one for one in wireframe["routes"] if one["route"] == route), {})


@operation("wireframes.get", access="agent", route=Route("GET", "wireframe"), command=Command("wireframe"))
def get_wireframe(call: Call, args: GetWireframe) -> Stored[Wireframe]:
    """Every route's sketch and placed components."""
    wireframe = call.project.service(WireframeFile).read()
    if args.route:
        wireframe["routes"] = [one for one in wireframe["routes"] if one["route"] == args.route]
    return Stored(jsonio.encode(wireframe))


@operation("wireframes.put", access="user", route=Route("PUT", "wireframe"))
def put_wireframe(call: Call, args: Wireframe) -> Stored[Wireframe]:
    """Replace the whole wireframe. A stale `rev` is a conflict."""
    return Stored(jsonio.encode(call.project.service(WireframeFile).replace(args.as_sent())))


@operation(
    "wireframes.directions",
    access="agent",
    route=Route("GET", "wireframe/directions"),
    command=Command("directions", positional=("route",)),
)
def get_directions(call: Call, args: SketchRef) -> Stored[Directions]:
    """How a route's sketch differs from the page, as numbered directions."""
    canvas = route_in(call.project.service(WireframeFile).read(), args.route).get("canvas")
    if not canvas:
        raise AnnotaskError("not_found", f"route: {args.route[:200]} has no sketch")
    return Stored(jsonio.encode({"directions": directions.of(canvas)}))


@operation("wireframes.compare", access="user", route=Route("POST", "wireframe/directions"))
def compare_sketch(call: Call, args: CompareSketch) -> Stored[Directions]:
    """The directions for a sketch that is sent. Nothing is stored."""
    return Stored(jsonio.encode({"directions": directions.of(args.canvas.model_dump(exclude_none=True))}))


@operation(
    "design_session.get",
    access="agent",
    route=Route("GET", "design-session"),
    command=Command("design-session"),
)
def get_session(call: Call, args: Empty) -> Stored[DesignSession]:
    """The design edits and directions that have not been accepted yet."""
    return Stored(jsonio.encode(call.project.service(SessionFile).read()))


@operation("design_session.put", access="user", route=Route("PUT", "design-session"))
def put_session(call: Call, args: DesignSession) -> Stored[DesignSession]:
    """Replace the whole design session. A stale `rev` is a conflict."""
    return Stored(jsonio.encode(call.project.service(SessionFile).replace(args.as_sent())))
