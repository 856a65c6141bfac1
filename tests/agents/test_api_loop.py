"""The agent loop on each protocol, in this process, with the real SDKs and the real server's tools."""

import io
import json
import os
import sys
import time
from collections import Counter

import pytest

from annotask_jupyter.agents.api import PROVIDERS, loop
from annotask_jupyter.agents.api.failures import Stop
from annotask_jupyter.agents.api.job import Job
from annotask_jupyter.agents.provider import KEY_VARIABLE, Turn
from annotask_jupyter.core.project import Project
from tests.agents import wire
from tests.agents.connecting import KEY, connect
from tests.agents.model import Call, Fail, Reply, ScriptedModel, call
from tests.agents.wire import SIGNATURE
from tests.support.ports import free_port
from tests.support.projects import png, png_url

BY_ID = {provider.id: provider for provider in PROVIDERS}
each_protocol = pytest.mark.parametrize(
    "agent",
    ["openrouter", *(pytest.param(name, marks=pytest.mark.full) for name in ("anthropic", "openai"))],
    indirect=True,
)


class Driver:
    def __init__(self, connected, provider):
        self.connected, self.model, self.root = connected, connected.model, connected.root
        self.project, self.provider, self.waits = Project(self.root), BY_ID[provider], []

    def run(self, *steps, **fields):
        """The run's Problem, if it has one."""
        self.model.script(*steps)
        url = f"{self.connected.server.url}__annotask/"
        given = {"instructions": "Be brief.", "prompt": "Do it.", "mode": "default", "model": "m1"} | fields
        launch, reader = self.provider.start(
            Turn(self.project, self.root, self.root, server_url=url, **given)
        )
        problem, printed = None, io.TextIOWrapper(io.BytesIO())
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "stdout", printed)
            patch.setattr(loop, "sleep", self.waits.append)
            try:
                loop.Agent(Job.model_validate_json(launch.stdin)).run()
            except Stop as stop:
                problem = stop.problem
        lines = printed.buffer.getvalue().splitlines()
        self.events = [event for line in lines for event in reader.feed(json.loads(line))]
        return problem

    def all(self, kind):
        return [event for event in self.events if event.kind == kind]

    @property
    def session(self):
        return self.all("session")[0].id

    @property
    def transcript(self):
        return self.project.private / f"api-sessions/{self.session}.jsonl"

    @property
    def spent(self):
        total = Counter()
        for event in self.all("spent"):
            total.update({name: getattr(event, name) for name in self.model.spent()})
        return dict(total)

    @property
    def last(self):
        return self.model.requests[-1]


@pytest.fixture
def agent(request, connected, monkeypatch):
    provider = getattr(request, "param", "openai-compatible")
    connected.model.strict, connected.model.key = True, KEY
    connect(connected.user, connected.model, provider)
    monkeypatch.setenv(KEY_VARIABLE, connected.server.agent_key(connected.root.name))
    driver = Driver(connected, provider)
    yield driver
    driver.project.close()


@each_protocol
def test_text_streams_and_signed_reasoning_goes_back_with_its_calls(agent):
    (agent.root / "a.txt").write_text("alpha\n")
    calls = [Call("read_file", {"path": "a.txt"}), Call("annotask_get_tasks")]

    assert not agent.run(Reply(["Look", "ing"], calls, thinking="Hmm"), "Done.")

    said = [(text.text, text.starts_message) for text in agent.all("text")]
    assert said == [("Look", True), ("ing", False), ("Done.", True)]
    assert [result.output for result in agent.all("tool_result")] == agent.last.results
    assert agent.last.results[0] == "a.txt, lines 1 to 1 of 1:\nalpha"
    assert not any(result.is_error for result in agent.all("tool_result"))
    assert SIGNATURE in agent.last.text
    assert agent.spent == agent.model.spent()


@each_protocol
def test_tokens_written_to_the_cache_are_counted_apart(agent):
    usage = {"input": 5, "output": 7, "cache_read": 11, "cache_write": 13}
    agent.run(Reply("Done.", usage=usage))
    assert agent.spent == usage


@each_protocol
def test_it_asks_for_caching_and_for_the_effort(agent):
    agent.run(call("list_files"), "Done.", model="anthropic/m1", effort="high")

    first, second = (request.body for request in agent.model.requests)
    place = {"anthropic": "output_config", "openai": "reasoning", "openrouter": "reasoning"}[
        agent.provider.id
    ]
    assert second[place] == {"effort": "high"}
    if agent.provider.id == "openai":
        assert (second["prompt_cache_key"], second["store"]) == (first["prompt_cache_key"], False)
    else:
        assert json.dumps(second).count("cache_control") == 2
        assert "cache_control" in json.dumps(second["messages"][-1])


@each_protocol
def test_a_screenshot_reaches_the_model_as_a_picture(agent):
    user = agent.connected.user
    name = user.post("screenshots", json={"data": png_url(9)}).json()["filename"]
    task = user.post("tasks", json={"type": "annotation", "description": "x", "screenshot": name}).json()

    assert not agent.run(call("annotask_get_screenshot", task_id=task["id"]), "Done.")

    picture = png_url(9).partition(",")[2]
    assert picture in agent.last.text
    assert picture not in agent.last.results[0] + agent.transcript.read_text()


@each_protocol
def test_what_a_model_refuses_is_left_out_and_the_run_goes_on(agent):
    (agent.root / "a.png").write_bytes(png())
    steps = [Fail(400, "This model does not support the effort parameter."), call("read_file", path="a.png")]
    steps += [Fail(400, "image input is not supported"), call("read_file", path="a.png"), "Done."]

    assert not agent.run(*steps, effort="high")

    assert [notice.text.split(",")[0] for notice in agent.all("notice")] == [
        "m1 refused the effort setting",
        "m1 refused a picture",
    ]
    assert '"high"' not in json.dumps(agent.last.body | {"tools": []})
    assert png_url().partition(",")[2] not in agent.last.text


@each_protocol
def test_passing_failures_are_retried_with_notices(agent):
    broken = [Reply("Half", end="drop"), Reply("Half", end="error")]

    assert not agent.run(Fail(429, retry_after=7), Fail(529, retry_after=None), *broken, "Whole.")

    assert agent.waits == [7, 2, 4, 8]
    assert agent.all("notice")[0].text == f"{agent.provider.label} is limiting requests. Trying again in 7 s."
    assert len(agent.all("notice")) == 4
    assert "Half" not in agent.last.text
    assert agent.spent == agent.model.spent()


@each_protocol
def test_each_lasting_failure_says_what_to_do(agent):
    for steps, cause, advice in [
        ([Fail(401)], "login", "Save a valid key in Settings"),
        ([Fail(429)] * 6, "rate_limit", "Wait a minute, then retry"),
        ([Fail(429, retry_after=900)], "rate_limit", "Wait 900 seconds"),
        ([Fail(429, "Over quota", "insufficient_quota")], "rate_limit", "out of credit"),
        ([Fail(404, "model: m1")], "model", "does not offer m1"),
        ([Fail(400, "m1 is not a valid model ID")], "model", "Choose another model in Settings"),
        ([Fail(400, "prompt is too long")], "model", "a larger context"),
        ([Fail(400, "Tools are off")], "model", "(HTTP 400: Tools are off)"),
        ([Fail(307)], "unreachable", "Check the base URL"),
        ([Fail(200)], "unreachable", "Check the base URL"),
        ([Fail(500)] * 6, "unreachable", "Retry later"),
        ([Reply("No", end="refusal")], "model", "Reword the task"),
        ([Reply()], "bad_output", "empty reply"),
        ([Reply("So", end="length")] * 3, "model", "3 replies in a row"),
    ]:
        problem = agent.run(*steps)
        assert (problem.cause, agent.model.steps_left) == (cause, 0), problem
        assert advice in problem.message


@each_protocol
def test_a_server_that_is_down_is_named(agent):
    url = f"http://127.0.0.1:{free_port()}"
    agent.connected.user.put(f"agent/connections/{agent.provider.id}", json={"baseUrl": url, "key": KEY})

    problem = agent.run()

    assert (problem.cause, len(agent.all("notice"))) == ("unreachable", 2)
    assert f"could not be reached at {url}" in problem.message


@each_protocol
def test_no_call_in_a_cut_reply_is_made_and_bad_calls_are_answered(agent):
    cut = Reply("So", [Call("write_file", {"path": "a.txt", "content": "half"})], end="length")
    bad = [Call("write_file", '{"path": "a.txt", "content": "ha'), Call("nothing"), Call("read_file")]

    assert not agent.run(cut, Reply(calls=[*bad, Call("annotask_get_task", {"task_id": "task-1"})]), "Done.")

    assert not (agent.root / "a.txt").exists()
    assert "hit the length limit" in agent.last.text
    assert [result.is_error for result in agent.all("tool_result")] == [True] * 4
    assert agent.last.results[:3] == [
        "The arguments were not a JSON object, so nothing was done.",
        "There is no tool nothing in default mode.",
        "path: Field required",
    ]


@each_protocol
def test_a_session_resumes_from_wherever_a_kill_cut_its_transcript(agent):
    agent.run(Reply("First", [Call("list_files"), Call("search", {"pattern": "x"})], thinking="Hmm"), "Done.")
    session, file = agent.session, agent.transcript
    whole = file.read_bytes()
    ends = [place + 1 for place, byte in enumerate(whole) if byte == 10]

    for size in [*ends, ends[1] + 9]:
        file.write_bytes(whole[:size])
        assert not agent.run("Again.", session=session, prompt="Go on.")
        assert not agent.run("And again.", session=session, prompt="Once more.")
        assert all(said in agent.last.text for said in ("Do it.", "Go on.", "Again.", "Once more."))
        assert SIGNATURE not in agent.last.text
    assert [result[:30] for result in agent.last.results] == ["The run ended during this call"] * 2


def test_a_transcript_is_private_and_redacted(agent):
    token = "ghp_" + "a1B2" * 9
    (agent.root / "conf.py").write_text(f"A = '{token}'\nB = '{KEY}'\n")

    agent.run(call("read_file", path="conf.py"), f"It has {token}.")

    assert token in agent.last.results[0]
    assert agent.transcript.read_text().count("REDACTED") == 3
    assert agent.transcript.stat().st_mode & 0o777 == 0o600
    agent.run("Fine.", session=agent.session)
    assert "Never copy that word" in agent.last.text


def test_old_transcripts_go_and_a_lost_session_is_reported(agent):
    agent.run("Done.")
    session = agent.session
    os.utime(agent.transcript, (0, time.time() - 31 * 86_400))
    agent.run("Done.")

    assert agent.run(session=session).cause == "session_lost"
    assert agent.run(session="../connections").cause == "session_lost"


def test_older_results_make_room_when_the_context_is_full(agent):
    (agent.root / "a.txt").write_text("word " * 100)
    read, full = call("read_file", path="a.txt"), Fail(400, "Too much", "context_length_exceeded")

    assert not agent.run(read, read, full, "Done.")

    assert ["word" in result for result in agent.last.results] == [False, True]
    assert agent.run(full, full, session=agent.session).cause == "session_lost"


def test_a_run_that_never_ends_is_bounded(agent, monkeypatch):
    monkeypatch.setattr(loop, "MAX_REQUESTS", 4)
    agent.model.otherwise = call("list_files")

    assert "had not finished after 4 requests" in agent.run().message
    assert len(agent.model.requests) == 4


def test_usage_that_a_server_does_not_report_is_marked_as_estimated(agent):
    agent.run(Reply("x" * 400, usage={}))
    [spent] = agent.all("spent")
    assert (spent.estimated, spent.output, spent.input > 1000) == (True, 100, True)


def test_each_mode_has_only_its_own_tools(agent):
    steps = (
        call("write_file", path="a.txt", content="a"),
        call("run_command", command="echo b > b.txt"),
        "Done.",
    )
    for mode, files in ("plan", []), ("default", ["a.txt"]), ("bypass", ["a.txt", "b.txt"]):
        agent.run(*steps, mode=mode, writing_tools=("annotask_edit_cell",))
        assert sorted(file.name for file in agent.root.glob("*.txt")) == files
        assert ("annotask_edit_cell" in agent.last.tools) == (mode != "plan")


def test_another_server_gets_nothing_that_is_meant_for_openai(agent, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "for-openai-alone")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: for-openai-alone")
    with ScriptedModel() as keyless:
        agent.connected.user.put("agent/connections/openai-compatible", json={"baseUrl": keyless.url})

        assert not agent.run()

        assert "authorization" not in keyless.requests[0].headers
        assert "for-openai-alone" not in str(keyless.requests[0].headers)


def change_chunks(monkeypatch, change):
    chat = wire.STREAMS["chat"]
    monkeypatch.setitem(
        wire.STREAMS, "chat", lambda answer: (change(one) if one != "[DONE]" else one for one in chat(answer))
    )


@pytest.mark.parametrize(
    ("code", "retries", "advice"),
    [("misalignment_policy_violation", 0, "Reword the task"), ("rate_limit_exceeded", 5, "Wait a minute")],
)
def test_an_error_inside_a_stream_means_what_its_code_says(agent, monkeypatch, code, retries, advice):
    change_chunks(monkeypatch, lambda chunk: {"error": {"code": code, "message": "No"}})
    assert advice in agent.run().message
    assert len(agent.waits) == retries


def test_the_services_own_word_on_retries_is_followed(agent):
    agent.run(Fail(429, retry_after=1, headers={"retry-after-ms": 250}), "Done.")
    assert agent.run(Fail(500, headers={"x-should-retry": "false"}))
    assert agent.waits == [0.25]


def test_ollama_gets_its_reasoning_back_and_may_not_drop_the_task_unnoticed(agent, monkeypatch):
    def as_ollama(chunk):
        for delta in (choice["delta"] for choice in chunk["choices"]):
            delta["reasoning"] = delta.pop("reasoning_details", [{}])[0].get("text")
        return chunk | {"system_fingerprint": "fp_ollama"}

    change_chunks(monkeypatch, as_ollama)
    counts = (3000, 4000, 3900)
    problem = agent.run(
        *(Reply("", [Call("list_files")], thinking="Hmm", usage={"input": n}) for n in counts)
    )
    assert agent.last.items[2]["reasoning"] == "Hmm"
    assert "OLLAMA_CONTEXT_LENGTH" in problem.message
    assert len(agent.all("tool_call")) == 2
