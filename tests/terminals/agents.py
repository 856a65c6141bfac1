"""Real agent CLIs in the terminals of a real server: confined, and against the scripted model.

with agent_server() as served, served.project("claude") as crew:
    crew.model.script("Hello.")
    terminal = crew.start(initialPrompt="Say hello")
    crew.wait_for_state(terminal, "idle")
"""

import json
import os
import subprocess
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

import pytest

from tests.agents.dialects import Dialect
from tests.agents.model import ScriptedModel
from tests.agents.sandbox import MODEL_KEY, Sandbox
from tests.support.server import JupyterServer, wait_for
from tests.terminals.client import snapshot


def _soon(condition, seconds):
    with suppress(AssertionError):
        return wait_for(condition, timeout=seconds)
    return False


class Crew:
    """One project and its terminals. It has `server`, `name` and `user`, as a `site` does."""

    def __init__(self, served, program, root, model):
        self.server, self.sandbox = served.server, served.sandbox
        self.program, self.root, self.model, self.asks = program, root, model, Dialect(program)
        self.provider = "claude-code" if program == "claude" else program
        self.name = str(root.relative_to(self.server.root))
        self.user = self.server.client(self.server.token, project=self.name)

    def start(self, **fields):
        fields = {"agentProvider": self.provider} | fields
        reply = self.user.post("terminals", json=fields)
        assert reply.status_code == 201, reply.text
        self.post(terminal := reply.json()["terminalId"], "resize", cols=120, rows=35)
        return terminal

    def post(self, terminal, action, **body):
        reply = self.user.post(f"terminals/{quote(terminal)}/{action}", json=body)
        assert reply.is_success, reply.text
        return reply.json()

    def type(self, terminal, data):
        self.post(terminal, "input", data=data)

    def snapshot(self, terminal):
        return snapshot(self, terminal)

    def state(self, terminal):
        return self.snapshot(terminal).get("agentRuntimeState")

    def screen(self, terminal):
        """All that it has printed. A CLI moves the cursor in place of printing some spaces."""
        query = {"project": self.name, "plain": True}
        return self.user.get(f"terminals/{quote(terminal)}/output", params=query).json()["data"]

    def wait(self, terminal, condition, what):
        def holds():
            has_exited = self.snapshot(terminal)["lifecycleState"] == "exited"
            value = condition()
            assert value or not has_exited, f"it exited before {what}"
            return value

        try:
            return wait_for(holds, what)
        except AssertionError as late:
            late.add_note(f"{self.snapshot(terminal)}\n{' '.join(self.screen(terminal).split())[-2000:]}")
            raise

    def wait_for_state(self, terminal, state):
        self.wait(terminal, lambda: self.state(terminal) == state, state)

    def wait_for_text(self, terminal, text):
        wanted = "".join(text.split())
        self.wait(terminal, lambda: wanted in "".join(self.screen(terminal).split()), text)

    def answer(self, terminal, key="\r"):
        """Press a key at a question until it is taken. A CLI ignores those that come just after it asks."""
        asking = self.state(terminal)

        def is_taken():
            self.type(terminal, key)
            return _soon(lambda: self.state(terminal) != asking, 3)

        self.wait(terminal, is_taken, "the answer to be taken")

    def trust(self, terminal):
        """Answer the question of trust as a user would."""
        self.wait_for_text(terminal, "trust")
        self.wait_for_state(terminal, "waiting_for_user")

        def is_on_no():
            return (
                self.screen(terminal)
                .rpartition("\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}")[2]
                .strip()
                .startswith("No")
            )

        def stays_on_yes():
            if is_on_no():
                self.type(terminal, "\x1b[B")
            return _soon(lambda: not is_on_no(), 3) and not _soon(is_on_no, 0.7)

        if self.program == "claude":  # it starts on No, and goes back there if a key comes too early
            self.wait(terminal, stays_on_yes, "Yes to be chosen")
        self.answer(terminal)

    def send(self, terminal, content):
        reply = self.user.post(f"channels/{quote(terminal)}/messages", json={"content": content})
        assert reply.status_code == 201, reply.text
        return reply.json()

    def delivered(self, terminal):
        messages = self.user.get(f"channels/{quote(terminal)}/messages").json()["messages"]
        return [message["delivered"] for message in messages]

    def close(self):
        for terminal in self.user.get("terminal-snapshots").json():
            self.post(terminal["terminalId"], "kill")
        self.user.close()


@dataclass
class Served:
    server: JupyterServer
    sandbox: Sandbox

    @contextmanager
    def project(self, program="claude", *, trusted=True):
        """A new, empty repository. With `trusted`, Claude Code asks about neither it nor its worktrees."""
        root = self.server.root / str(len(list(self.server.root.iterdir()))) / "café project"
        root.mkdir(parents=True)
        subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
        with ScriptedModel() as model, closing(Crew(self, program, root, model)) as crew:
            self.sandbox.offer(program)
            self.sandbox.connect(model, urlsplit(self.server.url).port)
            folders = [root, self.sandbox.base / "data"] if trusted else []
            known = {
                "hasCompletedOnboarding": True,
                "customApiKeyResponses": {"approved": [MODEL_KEY[-20:]]},
                "projects": {str(folder): {"hasTrustDialogAccepted": True} for folder in folders},
            }
            self.sandbox.configure(".claude.json", json.dumps(known))
            self.sandbox.configure(".gitconfig", "[safe]\ndirectory = *\n")
            yield crew


@contextmanager
def agent_server(*args, **options):
    """The arguments are JupyterServer's."""
    with closing(Sandbox()) as sandbox:
        for folder in ("projects", "scratch"):
            (sandbox.base / folder).mkdir()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PATH", str(sandbox.bin), prepend=os.pathsep)
            patch.setenv("TMPDIR", str(sandbox.base / "scratch"))
            patch.setenv("JUPYTER_DATA_DIR", str(sandbox.base / "data"))
            patch.setenv("CODEX_HOME", str(sandbox.home / ".codex"))
            # The server may be root, but the CLI that it starts never is.
            patch.setenv("IS_SANDBOX", "1")
            # Its projects are lent to the CLI's user.
            for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
                patch.setenv(f"GIT_CONFIG_{name}", value)
            server = JupyterServer(sandbox.base / "projects", *args, **options)
        with server:
            yield Served(server, sandbox)
