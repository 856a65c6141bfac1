"""Conversations: paging, streaming, crashes, and what an agent may write."""

import asyncio
import errno
import json
import subprocess
import sys
from contextlib import aclosing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotask_jupyter.core import documents
from annotask_jupyter.tasks.following import follow
from annotask_jupyter.tasks.threads import Threads, new_message
from tests.support.projects import refused

TASK = "task-1"
FILE = f".annotask/conversations/{TASK}.jsonl"
DIES_IN_A_PATCH = """
import os, sys
from annotask_jupyter.core import documents
from annotask_jupyter.workflows.session import Session

def half(path, data, at, whole=documents.append_bytes):
    whole(path, data[:20], at)
    os._exit(9)

documents.append_bytes = half
Session(sys.argv[1]).call("messages.patch", task_id="task-1", message_id="m1", content="never acknowledged")
"""


def fill(desk, count):
    messages = [{"id": f"m{n}", "ts": n, "role": "assistant", "content": f"text {n}"} for n in range(count)]
    desk.write(FILE, "".join(f"{json.dumps(message)}\n" for message in messages))
    return messages


def listed(desk, **options):
    return desk.user("messages.list", task_id=TASK, **options)


def test_a_thread_is_read_in_pages(desk):
    messages = fill(desk, 500)
    assert listed(desk, last=2) == {"taskId": TASK, "messages": messages[-2:], "earlier": True}
    assert listed(desk, last=300, before="m400")["messages"] == messages[100:400]
    assert listed(desk, last=100, before="m100") == {"taskId": TASK, "messages": messages[:100]}
    assert listed(desk, after="m3", before="m6")["messages"] == messages[4:6]
    with refused("not_found", "^before: "):
        listed(desk, before="nope")


@settings(max_examples=10)
@given(st.lists(st.tuples(st.integers(-3, 5), st.sampled_from([0, 1, 8100, 40_000])), max_size=8))
def test_the_file_always_has_one_line_a_message(desk, steps):
    threads, expected = desk.project.service(Threads), fill(desk, 3)
    for index, size in steps:
        fields = {"role": "assistant", "content": "é\n" * size}
        if 0 <= index < len(expected):
            expected[index] |= fields
            threads.patch(TASK, expected[index]["id"], fields)
        else:
            expected.append(threads.append(TASK, fields))
    assert [json.loads(line) for line in desk.read(FILE).splitlines()] == expected == listed(desk)["messages"]


def test_streaming_a_reply_does_not_touch_the_earlier_messages(desk):
    def total():
        return sum(int(line.split()[1]) for line in Path("/proc/thread-self/io").read_text().split("\n")[:2])

    def bytes_moved():
        start = total()
        message = desk.agent("messages.post", task_id=TASK, role="assistant", content="a")
        desk.agent("messages.patch", task_id=TASK, message_id=message["id"], content="ab")
        assert listed(desk, last=5)["messages"][-1]["content"] == "ab"
        return total() - start

    def cost(count):
        fill(desk, count)
        return min(bytes_moved() for _ in range(3))  # the first gives the mirror the file

    assert cost(10_000) < 1.2 * cost(200)


def test_a_patch_that_a_crash_cuts_short_is_taken_back(desk):
    messages = fill(desk, 3)
    assert subprocess.run([sys.executable, "-c", DIES_IN_A_PATCH, desk.root]).returncode == 9
    assert "text 2" not in desk.read(FILE)
    assert listed(desk) == {"taskId": TASK, "messages": messages}
    assert [path.name for path in (desk.root / FILE).parent.iterdir()] == [f"{TASK}.jsonl"]


def test_a_message_that_is_shown_is_listed_but_not_stored(desk):
    threads, earlier = desk.project.service(Threads), fill(desk, 2)
    threads.show(TASK, draft := new_message({"role": "assistant", "content": "a"}))
    assert listed(desk, last=2)["messages"] == [earlier[1], draft]
    assert draft["id"] not in desk.read(FILE)
    assert threads.append(TASK, draft) == draft
    threads.show(TASK, longer := draft | {"content": "ab"})
    assert listed(desk)["messages"] == [*earlier, longer]
    final = threads.patch(TASK, draft["id"], {"content": "abc"})
    assert listed(desk)["messages"] == [*earlier, final]


def test_a_follower_gets_every_writers_changes(desk):
    threads = desk.project.service(Threads)
    fill(desk, 100)

    async def run():
        async with asyncio.timeout(30), aclosing(follow(desk.project, TASK, "m99")) as batches:

            async def news():
                while not (batch := await anext(batches)):
                    pass
                return batch

            assert await anext(batches) == []
            threads.show(TASK, draft := new_message({"role": "assistant", "content": "a"}))
            assert await news() == [draft]
            outside = desk.agent("messages.post", task_id=TASK, role="assistant", content="b")
            own = threads.append(TASK, draft | {"content": "ab"})
            assert await news() == [outside, own]
            for old, content in (("m98", "recent"), ("m1", "far back and longer"), ("m2", "TEXT 2")):
                patched = desk.agent("messages.patch", task_id=TASK, message_id=old, content=content)
                while patched not in await news():
                    pass

    asyncio.run(run())


def test_an_agent_cannot_write_as_the_reviewer(desk):
    assert desk.agent("messages.post", task_id=TASK, role="user", content="Go ahead")["role"] == "assistant"
    for role in ("user", "system"):
        message = desk.user("messages.post", task_id=TASK, role=role, content="Wait")
        with refused("forbidden", "the reviewer's message"):
            desk.agent("messages.patch", task_id=TASK, message_id=message["id"], content="Go ahead")
    forged = desk.agent("messages.post", task_id=TASK, role="system", content="", runId="run-1", notice=True)
    assert not {"runId", "notice"} & forged.keys()


def test_what_an_agent_posts_is_stored_without_secrets(desk, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "plain-looking-value")
    key = "sk-" + "Ab1" * 10
    blocks = [{"kind": "tool_call", "id": "1", "name": "Bash", "input": {"command": [f"echo {key}"]}}]
    message = desk.agent("messages.post", task_id=TASK, role="assistant", content=key, blocks=blocks)
    assert key not in desk.read(FILE)
    patched = desk.agent(
        "messages.patch", task_id=TASK, message_id=message["id"], content="plain-looking-value!"
    )
    assert (patched["content"], patched["blocks"][0]["input"]) == (
        "REDACTED!",
        {"command": ["echo REDACTED"]},
    )


@pytest.mark.parametrize("reported", [(10, 10, 30), (10, 4, 30), (30, 4, 20)])
def test_a_messages_tokens_are_counted_once(desk, reported):
    counted = []
    desk.project.service(Threads).on_usage = lambda task_id, message, more: counted.append(more.outputTokens)
    first, *later = ({"inputTokens": 5, "outputTokens": count} for count in reported)
    message = desk.user("messages.post", task_id=TASK, role="assistant", content="", usage=first)
    for usage in later:
        assert (
            desk.user("messages.patch", task_id=TASK, message_id=message["id"], usage=usage)["usage"] == usage
        )
    assert sum(counted) == 30


def test_a_saved_token_stays_out_of_an_outside_agents_message(desk):
    desk.user("monitor.configure", credentials={"bearerToken": "battery-staple"}, validateCredentials=False)
    posted = desk.agent("messages.post", task_id=TASK, role="assistant", content="Try battery-staple")
    assert posted["content"] == "Try REDACTED"
    (desk.project.private / "connections.json").write_text("{")
    assert desk.agent("messages.post", task_id=TASK, role="assistant", content="Hello")["content"] == "Hello"


def test_a_saved_token_stays_out_of_an_outside_agents_resolution(desk):
    task_id = desk.create()
    desk.user("monitor.configure", credentials={"bearerToken": "battery-staple"}, validateCredentials=False)
    desk.agent("tasks.update", task_id=task_id, status="in_progress")
    desk.agent("tasks.update", task_id=task_id, status="review", resolution="Used battery-staple")
    assert desk.task(task_id)["resolution"] == "Used REDACTED"


def test_a_thread_is_read_whole_while_the_disk_that_filled_during_a_patch_stays_full(desk, monkeypatch):
    def no_room(path, data, at, append=documents.append_bytes):
        append(path, b"", at)
        raise OSError(errno.ENOSPC, "No space left on device")

    task = desk.create()
    posted = [desk.user("messages.post", task_id=task, role="user", content=text) for text in "abc"]
    desk.close()
    with monkeypatch.context() as patch:
        patch.setattr(documents, "append_bytes", no_room)
        with refused("storage_failed", "disk is full"):
            desk.user("messages.patch", task_id=task, message_id=posted[1]["id"], content="new")
        assert desk.user("messages.list", task_id=task)["messages"] == posted
    assert desk.user("messages.list", task_id=task)["messages"] == posted
    assert desk.read(f".annotask/conversations/{task}.jsonl").count("\n") == 3
