"""`python -m tests.store.writing NAME` uses every feature that stores anything, and keeps the result.

Add a store to `kept/` when the format grows. Never write over one that a release could have made.
"""

import itertools
import json
import os
import re
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from annotask_jupyter.core.callers import USER, Call
from annotask_jupyter.notebooks import tabs
from tests.agents.model import ScriptedModel, call
from tests.store import packing
from tests.support import faults, notebooks, sketches, transcripts, x
from tests.support.projects import Desk, numbered, png_url
from tests.support.server import wait_for
from tests.support.worktrees import done_in_worktree, folder_of, isolated_task, tidied
from tests.swarms import hive

APP = {"command": ["sleep", "300"], "cwd": "."}
_UNKEPT = re.compile(r"code-index|libraries/|annotask-tmp|\.git/(hooks|info|logs|description|COMMIT_EDITMSG)")


def _tasks(desk):
    with desk.round(accepted := desk.create("Accepted")):
        desk.write("accepted.txt", "stays\n")
    desk.accept(accepted)
    picture = desk.user("screenshots.upload", data=png_url())["filename"]
    task = desk.create("Révise it", file="a.txt", line=2, route="/", screenshot=picture)
    desk.user("sidecars.write_html", task_id=task, html="<h1>Shop</h1>")
    desk.user("sidecars.write_history", task_id=task, current_route="/")
    with desk.round(task):
        desk.write("a.txt", numbered(5, n2="two"))
    desk.deny(task, "The cell too")
    with desk.round(task):
        notebooks.edit(desk, "a", "x = 2")
        desk.write("new/b.txt", "b\r\n")
    desk.user("review.add_picture", task_id=task, data=png_url(9))
    usage = {"inputTokens": 7, "outputTokens": 3}
    desk.agent("messages.post", task_id=task, role="assistant", content="Done.", usage=usage)
    desk.close()
    edited = json.loads(desk.read(".annotask/tasks.json"))
    edited["tasks"][0]["status"] = "accepted"  # which is refused, and set aside
    desk.write(".annotask/tasks.json", json.dumps(edited))
    return task


def _worktrees(desk):
    desk.user("isolation.confirm_setup", paths={}, command="")
    deleted = done_in_worktree(desk, {"unfinished.txt": "kept\n", "out/result.csv": "1\n"})
    desk.user("tasks.delete", task_id=deleted)
    tidied(desk)
    with closing(Desk(folder_of(desk, busy := isolated_task(desk, "At work")))) as there:
        there.claim(busy)
    return done_in_worktree(desk, {"apart.txt": "from a worktree\n"}, description="Apart")


def _design(desk):
    desk.write(".annotask/design-spec.json", '{"version": "1.0", "themes": [{"id": "day"}], "colors": []}')
    desk.write(".annotask/STYLE_GUIDE.md", "# Style\n")
    desk.user("design.store_performance", url="http://localhost/", route="/", timestamp=1, vitals=[])
    desk.user("endpoints.ingest", calls=[{"method": "GET", "pathNoQuery": "/api/users", "route": "/"}])
    desk.user("wireframes.upload_snapshot", id="header", data=png_url(5))
    sketch = sketches.swapped()
    sketch["blocks"][0]["image"] = "header.png"
    desk.user("wireframes.put", **sketches.wireframe(sketch))
    desk.user("design_session.put", **desk.user("design_session.get") | {"entries": [sketches.entry("a")]})
    desk.user("design_session.apply", route="/")


def _settings(desk):
    desk.user("agents.set_config", persona_id="designer", projectDirections="Keep it plain.")
    desk.user("prompts.create", name="greet", content="Hello")
    desk.agent("prompts.propose", prompt_id="greet", content="Good day")
    desk.user("ui_state.update", isMonitorVisible=False)
    desk.user("notebooks.set_grant", allow=True)
    desk.user("setup.dismiss")
    desk.user("intel.record", tool_name="Edit", tool_input={"file_path": "a.txt"}, session_id="s")
    transcripts.talk(desk.project, "Is it done?", "It is.", terminal="earlier")
    base = [{"id": "a", "type": "code", "source": "z = 1"}]
    unsaved = tabs.Sync(path="open.ipynb", tab="t", base=base, cells=[base[0] | {"source": "z = 2"}])
    tabs.sync.invoke(Call(desk.project, USER), unsaved)
    desk.user("monitor.configure", queryTerms=["jupyter"], credentials={"bearerToken": x.TOKEN})
    desk.user("monitor.refresh")


def _live(swarm):
    desk = swarm.desk
    with ScriptedModel() as model:
        provider = {"providerId": "openai-compatible"}
        desk.user("agents.set_connection", **provider, baseUrl=f"{model.url}/v1", key="not-a-key")
        desk.user("agents.set_settings", changes=provider | {"models": {"openai-compatible": "m1"}})
        model.script(call("read_file", path="a.txt"), "Nothing to change.")
        desk.user("runs.start", task_id=desk.create("Run", permissionMode="default"))
        wait_for(lambda: desk.user("runs.list")["runs"][0]["state"] == "done")
    swarm.player(swarm.start(workspaceMode="shared")[0]).report()
    swarm.wait_until("review")
    desk.user("apps.consent", app_id=desk.user("apps.start", **APP)["id"], allow=True)


def _kill_an_undo(desk, task):
    def undo():
        Desk(desk.root).undo(task)

    for point in itertools.count():
        assert faults.struck(undo, "kill", point) == faults.KILLED
        if desk.read("a.txt") == numbered(5):
            return


def _reads(desk):
    tasks = desk.tasks() | desk.tasks(archived=True)
    about_each = (
        "review.get",
        "messages.list",
        "sidecars.read_html",
        "sidecars.read_history",
        "deck.todoOfTask",
    )
    plain = (
        "tasks.list design.spec design.style_guide design.performance endpoints.list wireframes.get"
        " design_session.get design_session.snapshots usage.recent agents.settings agents.connections"
        " ui_state.get notebooks.grant isolation.setup monitor.config intel.events runs.list terminals.list"
        " worktrees.list"
    )
    pictured = next(key for key, task in tasks.items() if task.get("screenshot"))
    asked = [
        *((name, {}) for name in plain.split()),
        *((name, {"task_id": task}) for task in tasks for name in about_each),
        *((name, {"tentacle_id": hive.TENTACLE}) for name in ("deck.get", "swarms.get")),
        ("tasks.list", {"archived": True}),
        ("screenshots.of_task", {"task_id": pictured}),
        ("wireframes.snapshot", {"filename": "header.png"}),
        ("notebooks.read", {"path": notebooks.NB}),
        ("agents.configs", {"persona_id": "designer"}),
        ("prompts.get", {"prompt_id": "greet"}),
        ("conversations.get", {"session_id": "earlier"}),
        ("monitor.feed", {"cached": True}),
    ]
    return [[name, arguments, desk.user(name, **arguments)] for name, arguments in asked]


def write(folder):
    with hive.serve(folder) as server:
        swarm = hive.Hive(server, "Count the stock", repository=False)
        desk = swarm.desk
        desk.write("a.txt", numbered(5))
        desk.write(sketches.PAGE, "<header></header>\n")
        notebooks.save(desk, "x = 1", "y = 1")
        notebooks.save(desk, "z = 1", path="open.ipynb")
        desk.write(".gitignore", "out/\n")
        desk.git("init")
        desk.git("config", "core.logAllRefUpdates", "false")  # the log would name this machine
        desk.commit_all()
        _live(swarm)
        tasks = {"inReview": _tasks(desk), "inWorktree": _worktrees(desk)}
        _design(desk)
        _settings(desk)
        published = json.loads(desk.read(".annotask/server.json"))
        desk.close()
    _kill_an_undo(desk, tasks["inReview"])
    desk.write(".annotask/server.json", json.dumps(published))
    files = {key: file for key, file in packing.pack(desk.root).items() if not _UNKEPT.search(key)}
    with hive.serve(folder), closing(Desk(desk.root)) as desk:
        reads = _reads(desk)
    lines = [f"{json.dumps(key)}: {json.dumps(file)}" for key, file in files.items()]
    parts = ",\n".join(lines), ",\n".join(map(json.dumps, reads))
    text = '{{"tasks": {}, "files": {{\n{}\n}}, "reads": [\n{}\n]}}\n'.format(json.dumps(tasks), *parts)
    for placeholder, value in packing.placeholders(desk.root).items():
        text = text.replace(value, placeholder)
    return re.sub(r"(?<=atk_<project id>_)\w+", "0", text).replace(desk.root.name, "shop")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, x.stand_in() as service:
        # Before any server starts, since it is the server that asks X.
        os.environ["OCTOGENT_X_API_BASE_URL"], service.posts = service.url, [x.post(1)]
        os.environ |= {f"JUPYTER_{name}_DIR": f"{scratch}/{name}" for name in ("DATA", "CONFIG", "RUNTIME")}
        os.environ["HOME"] = scratch
        (packing.KEPT / f"{sys.argv[1]}.json").write_text(write(Path(scratch)))
