"""Each API provider from Run to review: the real server, our agent program and the real SDK."""

import threading

import pytest

from tests.agents.connecting import KEY, connect
from tests.agents.model import Call, Fail, Reply, call
from tests.agents.running import Runs
from tests.support.notebooks import NB, as_lab, notebook
from tests.support.server import wait_for

PATHS = {
    "anthropic": "/v1/messages",
    "openai": "/v1/responses",
    "openrouter": "/v1/chat/completions",
    "openai-compatible": "/v1/chat/completions",
    "paperclip": "/v1/chat/completions",
}
COUNTS = {
    "input": "inputTokens",
    "output": "outputTokens",
    "cache_read": "cacheReadTokens",
    "cache_write": "cacheCreationTokens",
}
each_provider = pytest.mark.parametrize(
    "site",
    [name if name == "openai-compatible" else pytest.param(name, marks=pytest.mark.full) for name in PATHS],
    indirect=True,
)


class Site:
    """A project with one task."""

    def __init__(self, connected, provider):
        self.root, self.user, self.model = connected.root, connected.user, connected.model
        self.provider, self.runs = provider, Runs(self.user)
        self.model.strict, self.model.key = True, KEY
        connect(self.user, self.model, provider)

    def create(self, description, **fields):
        self.task = self.runs.create(description, **fields)

    def start(self, *steps, **choices):
        self.model.script(*steps)
        return self.runs.start(self.task, **choices)["id"]

    def run(self, *steps, **choices):
        self.start(*steps, **choices)
        return self.runs.ended(self.task)

    def stop(self, run_id):
        self.user.delete(f"agent/spawn/{run_id}").raise_for_status()
        assert self.runs.ended(self.task)["state"] == "stopped"

    def finish(self, *steps):
        """Runs the task to review, and gives the diff."""
        run = self.run(*steps)
        assert (run["state"], run["problem"], self.model.steps_left) == ("done", None, 0)
        task = self.runs.task(self.task)
        assert (task["status"], task["resolution"]) == ("review", steps[-1])
        return "".join(file["diff"] for file in self.runs.get(f"tasks/{self.task}/review")["files"])

    def deny(self, feedback):
        self.runs.update(self.task, status="denied", feedback=feedback)

    @property
    def thread(self):
        return self.runs.messages(self.task)

    @property
    def spent(self):
        usage = self.runs.task(self.task).get("tokenUsage", {})
        return {name: usage.get(field) or 0 for name, field in COUNTS.items()}

    @property
    def stored(self):
        return b"".join(file.read_bytes() for file in self.root.glob(".annotask/**/*.json*"))


@pytest.fixture
def site(request, connected):
    return Site(connected, getattr(request, "param", "openai-compatible"))


def edit(old, new):
    return call("edit_file", path="app.py", old_text=old, new_text=new)


@each_provider
def test_a_source_task_goes_to_review_is_denied_and_resumes(site):
    (site.root / "app.py").write_bytes(b'\xef\xbb\xbfimport flask\r\nTITLE = "Sale"\r\n')
    # A project's own modules must not stand in for the agent's.
    for name in "openai", "anthropic", "json":
        (site.root / f"{name}.py").write_text("raise SystemExit(9)\n")
    site.create("--help; $(touch pwned) should read Sales", file="app.py", line=2)

    diff = site.finish(
        Fail(429), call("search", pattern="Sale"), Fail(503), edit("Sale", "Sales"), "Renamed."
    )

    assert '+TITLE = "Sales"' in diff
    assert site.model.requests[0].path == PATHS[site.provider]
    assert "$(touch pwned)" in site.model.requests[0].text
    assert len([message for message in site.thread if message.get("notice")]) == 2

    site.deny("Use capitals")
    site.finish(edit("Sales", "SALES"), "Now in capitals.")

    assert (site.root / "app.py").read_bytes() == b'\xef\xbb\xbfimport flask\r\nTITLE = "SALES"\r\n'
    resumed = site.model.requests[-1]
    assert resumed.results[:2] == ['app.py:2: TITLE = "Sale"', "Changed app.py at line 2."]
    assert "Use capitals" in resumed.text
    assert site.spent == site.model.spent()


@each_provider
def test_a_notebook_task_goes_to_review_is_denied_and_resumes(site):
    (site.root / NB).write_text(as_lab(notebook("rate = 2", "print(rate * 10)")))
    site.user.put("notebooks/grant", json={"allow": True}).raise_for_status()
    site.create("The rate is 7", file=NB, context={"cell": {"id": "a"}})

    def set_rate(rate):
        return call("annotask_edit_cell", path=NB, cell_id="a", source=f"rate = {rate}")

    assert "+rate = 7" in site.finish(call("annotask_read_notebook", path=NB), set_rate(7), "It is 7.")

    site.deny("I meant 8123")
    diff = site.finish(set_rate(8123), call("annotask_run_cells", path=NB), "It is 8123.")

    assert "+rate = 8123" in diff
    read, *_, ran = site.model.requests[-1].results
    assert "rate = 2" in read
    assert "81230" in ran
    assert site.spent == site.model.spent()


@pytest.mark.full
@each_provider
def test_a_wrong_key_says_what_to_do_and_the_task_can_be_retried(site):
    site.model.key = "the-right-key"
    site.create("Look around")

    run = site.run()

    assert (run["state"], run["problem"]["cause"]) == ("failed", "login")
    assert "provided: REDACTED). Save a valid key in Settings" in site.thread[-1]["content"]
    assert KEY.encode() not in site.stored + str(run).encode()

    fields = {"key": site.model.key} | ({"companyId": "acme"} if site.provider == "paperclip" else {})
    site.user.put(f"agent/connections/{site.provider}", json=fields).raise_for_status()
    site.finish("Nothing to change.")
    assert site.model.requests[0].headers.get("x-paperclip-company-id") == fields.get("companyId")


@pytest.mark.full
def test_a_plan_run_changes_no_file_and_no_cell(site):
    files = {"app.py": "Sale\n", NB: as_lab(notebook("rate = 2"))}
    for name, text in files.items():
        (site.root / name).write_text(text)
    site.user.put("notebooks/grant", json={"allow": True}).raise_for_status()
    site.create("Change it all")
    steps = [edit("Sale", "x"), call("run_command", command="rm app.py"), call("annotask_run_cells", path=NB)]
    steps += [call("annotask_edit_cell", path=NB, cell_id="a", source="x"), call("read_file", path="app.py")]

    assert site.run(*steps, "The plan.", mode="plan")["state"] == "done"

    assert ["in plan mode" in result for result in site.model.requests[-1].results] == [True] * 4 + [False]
    assert {name: (site.root / name).read_text() for name in files} == files


@pytest.mark.full
def test_a_run_that_is_stopped_in_a_tool_call_resumes(site):
    site.create("Wait")
    calls = [Call("run_command", {"command": "touch started; sleep 600"}), Call("list_files")]
    run_id = site.start(Reply(calls=calls), mode="bypass")
    wait_for((site.root / "started").exists, "the command to start")

    site.stop(run_id)

    site.finish("Went on.")
    assert ["The run ended during this call" in one for one in site.model.requests[-1].results] == [
        True,
        True,
    ]


@pytest.mark.full
@pytest.mark.parametrize("site", ["anthropic"], indirect=True)
def test_the_tokens_of_a_reply_that_is_stopped_half_way_count(site):
    site.create("Talk")
    run_id = site.start(Reply(["So far so good. ", threading.Event(), "Never sent."]))
    wait_for(lambda: "So far" in str(site.thread), "the text to show")

    site.stop(run_id)

    assert site.spent == site.model.spent()
    assert site.spent["input"] > 0
