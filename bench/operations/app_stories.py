"""Running apps, the code index, and design."""

import secrets
import sys
from typing import Any

from bench.operations.project import APP
from bench.operations.surfaces import Caller
from bench.operations.task_stories import PICTURE
from tests.support import sketches

SERVE = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", "0"]
_sketches: Any = sketches


def apps(do: Caller) -> None:
    do.look("apps.suggest")
    app = {"app_id": do("apps.start", command=SERVE)["id"]}
    do.wait("apps.list", lambda found: all(one["port"] for one in found["apps"]))
    do.look("apps.list")
    do.look("apps.log", "errors.tracebacks", "apps.mount", **app)
    do.look("errors.place", **app, calls=[{"source": f"/{APP}", "line": 5}])
    do.look("apps.consent", **app, allow=True)
    do.look("apps.allow_scripts", **app, urls=["https://scripts.invalid/a.js"])
    do.look("apps.ticket", **app, origin=f"http://127.0.0.1:{do.site.server.port}")
    do("apps.stop", app_id=do("apps.restart", **app)["id"])


def code(do: Caller) -> None:
    urls = [f"/api/items{number}" for number in range(20 * do.site.scale)]
    calls = [{"method": "GET", "url": url, "pathNoQuery": url, "route": "/", "status": 200} for url in urls]
    do("endpoints.ingest", calls=calls)
    do.look("components.list", "components.search", "components.project", "components.usage", "index.state")
    do.look("code.workspace", "data.sources", "schemas.list", "endpoints.list")
    do.look("components.get", "components.examples", name="Button")
    do.look("data.examples", "data.details", "data.bindings", "data.shape", name="useItems0")
    do.look("data.resolve", "data.element", "code.classify_binding", file=APP, line=5)
    do.look("data.probe", file=APP)
    do.look("data.context", **do.task(file=APP, line=5))
    do.look("schemas.operation", path="/api/items0")
    do.look("schemas.resolve", url="/api/items0")
    do.look("code.resolve_fingerprint", "code.settle", text="Show list 7")
    do.look("endpoints.clear")


def set_up(do: Caller) -> None:
    do.look("init.targets", "setup.status", "setup.dismiss")
    do.look("setup.run", step_id="check-git")
    do("init.start", skipAgentScan=True, skipAgentConfigs=True)
    do.wait("init.state", lambda state: not state["running"])
    do.look("init.state", "init.preview", "init.commit", "init.cancel", "init.skip")


def design(do: Caller) -> None:
    do.look("design.spec", "design.config", "design.style_guide", "design.tokens", "design.report")
    role = do.untimed("design.spec")["colors"][0]["role"]
    edit = {"category": "colors", "role": role, "after": f"#{secrets.token_hex(3)}"}
    do.look("design.commit_tokens", edits=[edit])
    vitals = [{"name": "LCP", "value": 5000, "rating": "poor"}]
    do("design.store_performance", url="/", route="/", timestamp=1, vitals=vitals)
    do.look("design.performance")
    load = {"mode": "scan", "route": "/", "duration": 900}
    do.look("performance.assess", **load)
    do.look("performance.judge", findingId="vital:LCP", before=5000, loads=[load])


def wireframes(do: Caller) -> None:
    picture = do("wireframes.upload_snapshot", id="b-1", data=PICTURE)["filename"]
    do.look("wireframes.snapshot", "wireframes.delete_snapshot", filename=picture)
    places = [
        (_sketches.rect(0, 120 * n), _sketches.rect(n % 3 * 50, 130 * n)) for n in range(20 * do.site.scale)
    ]
    canvas = _sketches.canvas(*(_sketches.captured(f"b{n}", *moved) for n, moved in enumerate(places)))
    do("wireframes.put", **_sketches.wireframe(canvas, rev=do.untimed("wireframes.get").get("rev", 0)))
    do.look("wireframes.get", "wireframes.directions", route="/")
    do.look("wireframes.compare", canvas=canvas)
    seen = {
        f"b{n}": {"rect": now, "lookalikes": {"same": 1, "similar": 1}} for n, (_, now) in enumerate(places)
    }
    do.look("wireframes.judge", canvas=canvas, seen=seen)
    entries = [_sketches.entry(f"e{n}") for n in range(10 * do.site.scale)]
    do("design_session.put", **do("design_session.get") | {"entries": entries})
    batch = do("design_session.apply", route="/")
    do.untimed("tasks.update", task_id=batch["taskId"], status="in_progress")
    do.write(sketches.PAGE)
    do.untimed("tasks.update", task_id=batch["taskId"], status="review")
    do.look("design_session.snapshots")
    do.look("design_session.undo_batch", batchId=batch["batchId"])
    do.look("design_session.detach_file", file=sketches.PAGE)
    do("design_session.discard")


STORIES = (apps, code, set_up, design, wireframes)
