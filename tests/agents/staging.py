"""A server whose `claude` is the stand-in, and a project in which a test directs it."""

import json
import shutil
import sys
from pathlib import Path

import psutil
import pytest

from tests.agents.running import Runs
from tests.support.server import JupyterServer, wait_for

SECRET = "quiet-otter-7f3a9c1e5b"
DONE = 'say("Done.")'


def serve(folder, **variables):
    """Its PATH and home hold no real agent."""
    for name in ("bin", "projects", "home"):
        (folder / name).mkdir(exist_ok=True)
    program = folder / "bin/claude"
    program.write_text(f"#!{sys.executable} -IS\n{Path(__file__).with_name('stand_in.py').read_text()}")
    program.chmod(0o755)
    for name in ("git", "sh", "sleep", "cat"):
        if not (link := folder / "bin" / name).exists():
            link.symlink_to(shutil.which(name))
    ours = {"PATH": str(folder / "bin"), "HOME": str(folder / "home"), "SHOP_API_KEY": SECRET}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (ours | {"JUPYTER_TOKEN": "for-jupyter-alone"} | variables).items():
            patch.setenv(name, value)
        return JupyterServer(folder / "projects")


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Stage(Runs):
    def __init__(self, server):
        self.root = server.root / f"café {len(list(server.root.iterdir()))}"
        self.turns = Path(f"{self.root}.turns")
        self.root.mkdir()
        self.turns.mkdir()
        self.move_to(server)
        self.settings(providerId="claude-local")
        self.script(DONE)

    def move_to(self, server):
        self.server = server
        self.user = server.client(server.token, project=self.root.name)

    def script(self, *scripts):
        (self.turns / "scripts.json").write_text(json.dumps(scripts))

    def noted(self, name):
        wait_for((self.turns / name).exists, f"the agent to note {name}")
        return json.loads((self.turns / name).read_text())

    def paused(self, name="go"):
        self.noted(f"at-{name}")

    def go(self, name="go"):
        (self.turns / name).touch()

    @property
    def starts(self):
        return [self.noted(f"start-{number}") for number in range(len(list(self.turns.glob("start-*"))))]

    @property
    def survivors(self):
        return list(filter(is_alive, self.noted("pids")))

    def as_run(self, number=0):
        return self.server.client(self.noted(f"start-{number}")["env"]["ANNOTASK_RUN_KEY"])

    def stop(self, run):
        self.user.delete(f"agent/spawn/{run['id']}").raise_for_status()

    def said(self, task):
        return [message["content"] for message in self.messages(task)]

    def status(self, task):
        return self.task(task)["status"]

    def close(self):
        if self.server.process.poll() is None:
            for run in self.get("runs")["runs"]:
                self.user.delete(f"agent/spawn/{run['id']}")
        self.user.close()
