import json
from base64 import b64decode, b64encode

import pytest

from annotask_jupyter.tasks import presenters
from tests.support.projects import png, png_url, refused


def test_a_screenshot_comes_back_byte_for_byte(desk):
    filename = desk.user("screenshots.upload", data=png_url(7))["filename"]
    assert b64decode(desk.user("screenshots.get", filename=filename)["data"]) == png(7)


@pytest.mark.parametrize(
    "data",
    ["", "data:image/png;base64,!é", "data:image/png;base64," + b64encode(b"<svg>").decode(), png_url()[22:]],
)
def test_only_a_png_data_url_is_stored(desk, data):
    with refused("validation_failed", "^data: "):
        desk.user("screenshots.upload", data=data)


def test_a_link_among_the_screenshots_is_not_followed_out(desk, tmp_path):
    desk.user("screenshots.upload", data=png_url())
    (tmp_path / "private.png").write_bytes(png())
    (desk.project.store / "screenshots/link.png").symlink_to(tmp_path / "private.png")
    with refused("forbidden_origin"):
        desk.user("screenshots.get", filename="link.png")


def test_sidecars_give_the_embedded_value_then_the_file_then_say_there_is_none(desk):
    bare = desk.create()
    embedded = desk.create(context={"rendered": "<p>"}, interaction_history={"current_route": "/in"})
    assert desk.user("sidecars.read_history", task_id=bare) == {"task_id": bare, "not_captured": True}
    assert desk.user("sidecars.read_html", task_id=bare) == {
        "task_id": bare,
        "rendered": None,
        "not_captured": True,
    }
    for task in (bare, embedded):
        desk.user("sidecars.write_html", task_id=task, html="<i>")
        desk.user("sidecars.write_history", task_id=task, current_route="/side")
    assert desk.user("sidecars.read_html", task_id=bare) == {
        "task_id": bare,
        "rendered": "<i>",
        "source": "sidecar",
    }
    assert desk.user("sidecars.read_history", task_id=bare) == {"current_route": "/side"}
    assert desk.user("sidecars.read_html", task_id=embedded)["source"] == "embedded"
    assert desk.user("sidecars.read_history", task_id=embedded) == {"current_route": "/in"}
    with refused("body_too_large", "^html: "):
        desk.user("sidecars.write_html", task_id=bare, html="x" * 200_001)
    with refused("invalid_id"):
        desk.user("sidecars.write_html", task_id="../tasks", html="")


def test_a_thread_appends_patches_and_resumes(desk):
    task = desk.create()
    first, second = (
        desk.agent("messages.post", task_id=task, role="assistant", content=text) for text in "ab"
    )
    blocks = [{"kind": "text", "text": "A"}, {"kind": "unknown"}]
    patched = desk.agent(
        "messages.patch", task_id=task, message_id=first["id"], content="A\u2028", blocks=blocks
    )
    assert patched == first | {"content": "A\u2028", "blocks": blocks[:1]}
    assert desk.user("messages.list", task_id=task, after=first["id"])["messages"] == [second]
    assert desk.user("messages.list", task_id=task, after="unknown")["messages"] == [patched, second]
    lines = (desk.project.store / f"conversations/{task}.jsonl").read_bytes().splitlines()
    assert [json.loads(line) for line in lines] == [patched, second]
    with refused("not_found", "^message_id: "):
        desk.agent("messages.patch", task_id=task, message_id="nope", content="")


def test_a_bad_line_in_a_thread_is_reported_and_kept(desk):
    task = desk.create()
    file = f".annotask/conversations/{task}.jsonl"
    desk.write(file, '{"id":"m1","role":"user","content":"a"}\n\n{"id":"m2","con\n')
    desk.user("messages.post", task_id=task, role="user", content="b")
    desk.user("messages.patch", task_id=task, message_id="m1", content="A")
    thread = desk.user("messages.list", task_id=task)
    assert [message["content"] for message in thread["messages"]] == ["A", "b"]
    assert "line 3" in thread["damage"][0]
    assert '{"id":"m2","con\n' in desk.read(file)


def test_a_summary_is_flat_and_has_what_an_agent_needs():
    context = {
        "element_tag": "a",
        "element_text": "",
        "component": {"name": "Card", "file": "Card.vue", "library": "ui"},
        "to_element": {"tag": "p", "line": 3, "classes": "x"},
        "rule": "contrast",
        "rendered": "<a>",
    }
    task = {
        "id": "t",
        "type": "a11y_fix",
        "file": "App.vue",
        "context": context,
        "visual": {},
        "createdAt": 1,
    }
    task |= {
        "color_scheme": {"scheme": "dark"},
        "data_context": {"sources": [{"kind": "fetch", "name": "users"}]},
    }
    assert presenters.summary(task) == {
        "id": "t",
        "type": "a11y_fix",
        "file": "App.vue",
        "color_scheme": "dark",
        "rule": "contrast",
        "component_name": "Card",
        "component_library": "ui",
        "component_file": "Card.vue",
        "data_context_summary": "fetch:users",
        "to_element": {"tag": "p", "line": 3},
        "element_tag": "a",
    }


def test_an_agent_sees_the_last_answers_and_every_open_question():
    exchanges = [{"n": 1, "answered_at": 1}, {"n": 2}, {"n": 3, "answered_at": 2}]
    assert [
        entry["n"] for entry in presenters.trimmed_task({"agent_feedback": exchanges})["agent_feedback"]
    ] == [3, 2]
