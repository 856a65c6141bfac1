"""Logs that the real CLIs write give exactly the tokens that the model sent."""

import json
import re
import subprocess
from contextlib import closing

import pytest

from tests.agents.model import Call, Reply, ScriptedModel
from tests.agents.sandbox import Sandbox
from tests.support.projects import Desk


def with_claude(run, model):
    task = {"description": "Look", "prompt": "Look", "subagent_type": "general-purpose"}
    model.script(Reply("Two blocks", calls=[Call("Agent", task | {"run_in_background": False})]))
    session = json.loads(run("-p", "--output-format", "json", "Hi"))["session_id"]
    run("-p", "--resume", session, "--", "Again")
    run("-p", "--resume", session, "--fork-session", "Fork")


def with_codex(run, model):
    def step(request):
        started = re.search(r'"agent_id":"(.+?)"', "".join(request.results))
        if started and len(request.results) == 1:
            return Reply(calls=[Call("wait_agent", {"targets": [started[1]]}, "multi_agent_v1")])
        return "Done."

    start = ("exec", "--json", "--skip-git-repo-check")
    thread = json.loads(run(*start, "Hi").splitlines()[0])["thread_id"]
    model.script(
        Reply(calls=[Call("spawn_agent", {"message": "Look", "fork_context": True}, "multi_agent_v1")])
    )
    model.otherwise = step
    run(*start, "resume", thread, "Again")
    run(*start, "fork", thread, "Fork")


@pytest.mark.parametrize(
    ("name", "work"), [("claude", with_claude), pytest.param("codex", with_codex, marks=pytest.mark.full)]
)
def test_a_resume_a_fork_and_a_subagent_give_the_models_totals(name, work, monkeypatch):
    with closing(Sandbox()) as sandbox, ScriptedModel() as model:
        root = sandbox.base / "café shop"
        root.mkdir()
        sandbox.offer(name)
        sandbox.connect(model)
        monkeypatch.setenv("HOME", str(sandbox.home))
        with closing(Desk(root)) as desk:

            def run(*args):
                printed = subprocess.check_output(
                    [sandbox.bin / name, *args], cwd=root, stdin=subprocess.DEVNULL
                )
                found = desk.user("usage.heatmap", scope="project")
                kinds = ("inputTokens", "outputTokens", "cacheReadTokens", "cacheCreationTokens")
                assert [found["totals"][kind] for kind in kinds] == list(model.spent(asides=True).values())
                assert found["totals"]["messages"] == len(model.requests)
                return printed

            work(run, model)
            found = desk.user("usage.heatmap")
        assert (found["logs"], found["sessions"], found["projects"]) == (3, 2, [str(root)])
        assert not any(found["skipped"].values())
