"""A tentacle on a real server. The test plays each worker, with that worker's own key and folder."""

import json
import secrets
import sys
from pathlib import Path
from urllib.parse import quote

from tests.agents import staging
from tests.support.projects import Desk
from tests.support.server import wait_for

TENTACLE = "café api"
COORDINATOR = f"{TENTACLE}-swarm-parent"


def serve(folder, **variables):
    server = staging.serve(folder, **variables)
    puppet = Path(__file__).with_name("puppet.py").read_text()
    (folder / "bin/claude").write_text(f"#!{sys.executable} -IS\n{puppet}")
    return server


class Player:
    """One start of a worker's terminal."""

    def __init__(self, server, start):
        self._server, self._key = server, start["env"]["ANNOTASK_RUN_KEY"]
        self.args, self.prompt = start["args"], start["prompt"]
        self.folder, self.pid = Path(start["folder"]), start["pid"]
        self.session = f"session-{self.pid}"

    def request(self, method, path, **body):
        with self._server.client(self._key) as client:
            return client.request(method, path, json=body)

    def hook(self, name, **payload):
        self.request("POST", f"hooks/{name}", session_id=self.session, **payload).raise_for_status()

    def say(self, content):
        return self.request("POST", f"channels/{quote(COORDINATOR)}/messages", content=content)

    def report(self, content="DONE: Changed it.", **files):
        for name, text in files.items():
            (self.folder / f"{name}.txt").write_text(text)
        self.say(content).raise_for_status()
        self.hook("stop")


class Hive:
    def __init__(self, server, *todos, repository=True):
        self.name = f"shop {secrets.token_hex(4)}"
        (server.root / self.name).mkdir()
        self.desk = Desk(server.root / self.name)
        self.desk.write("app.txt", "one\n")
        if repository:
            self.desk.commit_all()
        self.desk.user("deck.create", name=TENTACLE)
        self.path = f"deck/tentacles/{quote(TENTACLE)}"
        self.todo_file = self.desk.root / ".annotask/tentacles" / TENTACLE / "todo.md"
        self.todo_file.write_text("".join(f"- {one if one[0] == '[' else f'[ ] {one}'}\n" for one in todos))
        self._seen = set()
        self.move_to(server)

    def move_to(self, server):
        self.server, self.user = server, server.client(server.token, project=self.name)

    def post(self, path, **body):
        return self.user.post(f"{self.path}/{path}", json=body)

    def start(self, **body):
        reply = self.post("swarm", **body)
        assert reply.status_code == 201, reply.text
        return reply.json()["workers"]

    @property
    def workers(self):
        return self.user.get(f"{self.path}/swarm").raise_for_status().json()["workers"]

    @property
    def terminals(self):
        return {one["terminalId"]: one for one in self.user.get("terminal-snapshots").json()}

    def wait_until(self, *states):
        try:
            wait_for(lambda: [one["state"] for one in self.workers] == list(states), states, timeout=40)
        except AssertionError as late:
            late.add_note(f"{self.workers}\n{self.server.log.read_text()[-3000:]}")
            raise
        return self.workers

    def player(self, worker):
        """The worker's next start, which has taken its prompt."""

        def unseen():
            log = self.server.root.parent / "home/starts.jsonl"
            lines = log.read_text().split("\n")[:-1] if log.exists() else []
            starts = (start for start in map(json.loads, lines) if start["pid"] not in self._seen)
            return next((start for start in starts if self._is_of(worker, start)), None)

        self._seen.add((start := wait_for(unseen, "the worker to start", timeout=40))["pid"])
        wait_for(lambda: self.terminals[worker["terminalId"]].get("processId") == start["pid"])
        (player := Player(self.server, start)).hook("user-prompt-submit", prompt=player.prompt)
        return player

    def _is_of(self, worker, start):
        terminal = self.terminals.get(worker["terminalId"], {})
        is_same = start["env"]["OCTOGENT_SESSION_ID"] == worker["terminalId"]
        return is_same and start["folder"] == terminal.get("folder")

    def update(self, worker, **changes):
        return self.user.patch(f"tasks/{worker['taskId']}", json=changes)

    def task(self, worker):
        return self.desk.task(worker["taskId"])

    def changed(self, worker):
        review = self.user.get(f"tasks/{worker['taskId']}/review").json()
        return [file["path"] for file in review["files"]]

    def close(self):
        if self.server.process.poll() is None:
            self.post("swarm/stop")
        self.user.close()
        self.desk.close()
