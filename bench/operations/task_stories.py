"""Tasks, reviews, notebooks and the store. A story can be played again and again on one project."""

import hashlib
import json
import secrets
import shutil
from typing import Any

from bench.operations.project import APP, NOTEBOOK, SMALL_NOTEBOOK, TALKED_OF
from bench.operations.surfaces import Caller
from tests.support.projects import png_url

PICTURE: str = png_url()  # type: ignore[no-untyped-call]


def tasks(do: Caller) -> None:
    do.look("status", "store.check", "projects.locate", "projects.list", "login", "openapi", "tasks.list")
    do.look("store.prune", "mirror.list", "ui_state.get", "review.readiness", "code.anchors")
    do.look("ui_state.update", terminalCompletionSound="bell")
    do.look("screenshots.get", filename=(picture := do("screenshots.upload", data=PICTURE)["filename"]))
    made = do("tasks.create", type="annotation", description="Rename it", file=APP, line=5)
    do("tasks.update", task_id=made["id"], resolution="Renamed")
    do("tasks.delete", task_id=made["id"])
    task = do.task(file=APP, line=5, screenshot=picture)
    do("sidecars.write_history", **task, current_route="/", navigation_path=["/"], recent_actions=[])
    do("sidecars.write_html", **task, html="<b>Show</b>")
    do.look("tasks.get", "screenshots.of_task", "sidecars.read_history", "sidecars.read_html", **task)
    do.look("code.context", **task)
    do.look("code.excerpt", file=APP, line=5)
    do.look("code.read_file", path=APP)
    do("messages.post", task_id=TALKED_OF, role="assistant", content="On it")
    earlier, last = do.untimed("messages.list", task_id=TALKED_OF, last=2)["messages"]
    do.look("messages.patch", task_id=TALKED_OF, message_id=last["id"], content="Done")
    do.look("messages.list", task_id=TALKED_OF)
    do.look("messages.wait", task_id=TALKED_OF, after=earlier["id"])


def review(do: Caller) -> None:
    found = do("findings.create", type="a11y_fix", description="Name the field", key=secrets.token_hex(4))
    task = {"task_id": found.get("task", found)["id"]}
    do.untimed("tasks.update", **task, status="in_progress")
    do.write(APP)
    do.untimed("tasks.update", **task, status="review")
    do.look("review.get", "review.revert", "review.redo", **task)
    do.look("review.add_picture", **task, data=PICTURE)
    do.look("review.add_recheck", **task, state="gone", message="It is named", round=1)
    do("agents.set_settings", changes={"checkCommand": "true"})
    do.look("review.check", "review.stop_check", **task)
    do.untimed("agents.set_settings", changes={"checkCommand": ""})
    do("review.deny", **task, feedback="Not yet")
    for status in ("in_progress", "review", "accepted"):
        do.untimed("tasks.update", **task, status=status)
    do("tasks.reopen", **task)


def notebooks(do: Caller) -> None:
    task, path = do.task(), {"path": NOTEBOOK}
    do.look("notebooks.read", **path)
    do.untimed("tasks.update", **task, status="in_progress")
    do("notebooks.edit", **path, **task, cell_id="cell-7", source=f"x = '{secrets.token_hex(4)}'")
    do("notebooks.insert", **path, **task, source="y = 1", after="cell-0")
    added = do.untimed("notebooks.read", **path, offset=1, limit=1)["cells"][0]
    do("notebooks.delete", **path, **task, cell_id=added["id"])
    do.untimed("tasks.update", **task, status="review")
    do.look("review.keep", **task, **path, cells=["cell-7"])
    data = (do.site.server.root / NOTEBOOK).read_bytes()
    cells = [
        {"id": cell["id"], "type": "code", "source": "".join(cell["source"])}
        for cell in json.loads(data)["cells"]
    ]
    tab: dict[str, Any] = path | {"tab": "one"}
    do.look("notebooks.sync", **tab, base=cells, cells=cells, fileHash=hashlib.sha256(data).hexdigest())
    do.look("notebooks.close", **tab)


def kernels(do: Caller) -> None:
    task, path = do.task(file=SMALL_NOTEBOOK), {"path": SMALL_NOTEBOOK}
    do("notebooks.set_grant", allow=True)
    do.look("notebooks.grant")
    do.untimed("tasks.update", **task, status="in_progress")
    do.untimed("notebooks.edit", **path, **task, cell_id="cell-0", source=f"'{secrets.token_hex(4)}'")
    do.look("notebooks.run", **path, **task)
    do.look("notebooks.interrupt", **path)
    do.untimed("tasks.update", **task, status="review")
    do.look("review.verify", "review.cancel_verify", **task)


def _lose_store(do: Caller) -> str:
    do.task()
    do.site.server.root.joinpath(".annotask").rename(lost := do.site.server.root.with_name("lost"))
    shutil.rmtree(lost)
    do.task()
    return str(do.wait("mirror.list", lambda found: found["stores"])["stores"][0]["id"])


def restoring(do: Caller) -> None:
    do("mirror.restore", store_id=_lose_store(do))


def clearing(do: Caller) -> None:
    do.look("conversations.clear", "session_reset.clear")
    do("mirror.discard", store_id=_lose_store(do))


STORIES = (tasks, review, notebooks, kernels)
DESTRUCTIVE = (restoring, clearing)
