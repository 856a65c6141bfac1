import json
import shutil
import subprocess
import sys

import pytest

from annotask_jupyter.tasks import log
from tests.support.projects import Desk, codes, paths, png, refused
from tests.support.server import wait_for


def checkpoint(desk):
    """tasks.json, once it has caught up with the log."""
    file, seq = desk.project.store / "tasks.json", desk.user("tasks.list")["logSeq"]
    wait_for(lambda: file.exists() and f'"logSeq": {seq},\n' in file.read_text(), "the checkpoint")
    return json.loads(file.read_bytes())


def save(desk, document):
    desk.write(".annotask/tasks.json", json.dumps(document))


def reopened(desk):
    fresh = Desk(desk.root)
    try:
        return fresh.tasks()
    finally:
        fresh.close()


def test_the_checkpoint_follows_the_log_in_upstreams_shape(desk):
    desk.create("é", context={"nested": {"list": [1, {}]}})
    desk.create("second")
    document = checkpoint(desk)
    assert document == {"version": "1.0", "logSeq": 2, "tasks": list(desk.tasks().values())}
    assert desk.read(".annotask/tasks.json") == json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    assert desk.read(".annotask/.gitignore") == "*\n"


def test_a_process_writes_the_checkpoint_before_it_exits(root):
    script = "from annotask_jupyter import Workbench; Workbench().tasks.create('last words')"
    subprocess.run([sys.executable, "-c", script], cwd=root, check=True)
    assert json.loads((root / ".annotask/tasks.json").read_text())["tasks"][0]["description"] == "last words"


@pytest.mark.parametrize(
    ("broken", "position"),
    [
        (b'{\n  "tasks": [\n    {"id": "a",, }', "line 3 column 16"),
        (b"", "line 1 column 0"),
        (b'{"tasks": {}}', 'no "tasks" list'),
        (b'{"tasks": [7]}', r"tasks\[0\]"),
        (b'{"tasks": ["\xff"]}', "line 1 column"),
    ],
)
def test_a_damaged_file_gives_its_position_and_is_untouched(desk, broken, position):
    first = desk.create()
    good = checkpoint(desk)
    desk.write(".annotask/tasks.json", broken)
    for attempt in (desk.create, desk.tasks):
        with refused("damaged_file", rf"tasks\.json is damaged: .*{position}"):
            attempt()
    assert desk.user("status")["persistence"]["state"] == "degraded"
    assert len(desk.user("store.check")["problems"]) == 1
    desk.close()
    assert (desk.project.store / "tasks.json").read_bytes() == broken
    save(desk, good)
    assert list(desk.tasks()) == [first]


def test_a_stale_copy_saved_with_one_edit_loses_nothing(desk):
    first, second = desk.create("one"), desk.create("two")
    in_editor = checkpoint(desk)
    third = desk.create("three")
    desk.user("tasks.update", task_id=first, notes="added elsewhere")
    desk.user("tasks.update", task_id=second, description="two, reworded elsewhere")
    checkpoint(desk)
    in_editor["tasks"][0]["description"] = "one, edited by hand"
    save(desk, in_editor)
    tasks = desk.tasks()
    assert [task["description"] for task in tasks.values()] == [
        "one, edited by hand",
        "two, reworded elsewhere",
        "three",
    ]
    assert (tasks[first]["notes"], third in tasks) == ("added elsewhere", True)
    assert checkpoint(desk)["tasks"] == list(tasks.values())


def test_an_edit_is_merged_once_whichever_process_sees_it(desk):
    task = desk.create("one")
    document = checkpoint(desk)
    document["tasks"][0]["description"] = "by hand"
    save(desk, document)
    desk.user("tasks.update", task_id=task, description="later")
    assert (
        desk.agent("tasks.get", task_id=task)["description"] == reopened(desk)[task]["description"] == "later"
    )


def test_an_outside_edit_obeys_the_lifecycle_and_cannot_accept(desk):
    waiting, reviewed, dropped = desk.create(), desk.create(), desk.create()
    with desk.round(reviewed):
        pass
    document = checkpoint(desk)
    document["tasks"][0] |= {"status": "review", "notes": "kept", "permissionMode": "bypass"}
    document["tasks"][1]["status"] = "accepted"
    document["tasks"][2] = {"description": "typed in", "status": "accepted", "mine": 1}
    save(desk, document)
    tasks = desk.tasks()
    assert [task["status"] for task in tasks.values()] == ["pending", "review", "pending"]
    assert (tasks[waiting]["notes"], "permissionMode" in tasks[waiting]) == ("kept", False)
    assert [*tasks.values()][2]["mine"] == 1
    assert list(desk.tasks(archived=True)) == [dropped]
    notes = " ".join(desk.user("store.check")["notes"])
    assert "pending → review" in notes
    assert "only the reviewer can accept" in notes


def test_an_outside_edit_with_a_wrong_type_is_set_aside(desk):
    task = desk.create("good")
    document = checkpoint(desk)
    document["tasks"][0]["description"] = ["not", "text"]
    save(desk, document)
    assert desk.task(task)["description"] == "good"
    assert "description: " in desk.user("status")["refusedEdits"][0]
    (kept,) = (desk.project.store / "set-aside").iterdir()
    assert json.loads(kept.read_text())["tasks"][0]["description"] == ["not", "text"]


def test_a_claim_made_by_editing_the_file_is_a_round(desk):
    task = desk.create()
    for status in ("in_progress", "review"):
        document = checkpoint(desk)
        document["tasks"][0]["status"] = status
        save(desk, document)
        assert desk.task(task)["status"] == status
        desk.write("work.txt", "done")
    assert paths(desk.review(task)) == ["work.txt"]


def test_a_stale_copy_does_not_bring_back_an_accepted_task(desk):
    task = desk.create()
    stale = checkpoint(desk)
    with desk.round(task):
        pass
    desk.accept(task)
    checkpoint(desk)
    save(desk, stale)
    assert desk.tasks() == {}


UPSTREAM = [
    {
        "id": "task-1-aaaaa",
        "type": "api_update",
        "description": "old kind",
        "status": "pending",
        "x": {"y": None},
    },
    {
        "id": "task-2-bbbbb",
        "type": "annotation",
        "description": "busy",
        "status": "in_progress",
        "context": "odd",
    },
    {"id": "odd/../id", "description": "é", "status": "someday", "screenshot": "shot.png", "line": "7"},
]
DEFAULTS = {"type": "annotation", "createdAt": 0, "updatedAt": 0}
IMPORTED = [
    DEFAULTS | UPSTREAM[0],
    DEFAULTS
    | {key: UPSTREAM[1][key] for key in ("id", "description", "status")}
    | {"asImported": {"context": "odd"}},
    DEFAULTS | UPSTREAM[2] | {"line": 7, "asImported": {"line": "7"}},
]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"version": "1.0", "tasks": UPSTREAM, "theme": "dark"}, indent=2),
        "\ufeff"
        + json.dumps({"tasks": UPSTREAM, "theme": "dark"}, indent=4, ensure_ascii=False).replace(
            "\n", "\r\n"
        ),
        json.dumps(UPSTREAM),
    ],
    ids=["as written", "BOM and CRLF", "bare array"],
)
def test_a_folder_from_upstream_opens_whole(desk, text):
    desk.write(".annotask/tasks.json", text)
    desk.write(".annotask/screenshots/shot.png", png())
    desk.write(
        ".annotask/conversations/task-1-aaaaa.jsonl", '{"id":"m1","ts":1,"role":"user","content":"hi"}\r\n'
    )
    desk.write(".annotask/rendered-html/task-1-aaaaa.json", '{"html": "<i>", "captured_at": 1}')
    assert list(desk.tasks().values()) == IMPORTED
    assert desk.user("messages.list", task_id="task-1-aaaaa")["messages"][0]["content"] == "hi"
    assert desk.user("sidecars.read_html", task_id="task-1-aaaaa")["rendered"] == "<i>"
    assert desk.user("screenshots.of_task", task_id="odd/../id")["mimeType"] == "image/png"
    document = checkpoint(desk)
    assert (document["tasks"], document.get("theme")) == (IMPORTED, "dark" if "dark" in text else None)
    desk.submit("task-2-bbbbb")
    assert codes(desk.review("task-2-bbbbb")) == ["not_snapshotted"]
    desk.accept("odd/../id")
    assert list(desk.tasks(archived=True)) == ["odd/../id"]


def test_upstreams_copy_saved_after_our_first_write_loses_nothing(desk):
    save(desk, {"version": "1.0", "tasks": UPSTREAM})
    new = desk.create()
    checkpoint(desk)
    save(desk, {"version": "1.0", "tasks": [UPSTREAM[0] | {"description": "edited"}, *UPSTREAM[1:]]})
    tasks = desk.tasks()
    assert (tasks["task-1-aaaaa"]["description"], new in tasks) == ("edited", True)
    assert list(tasks.values())[1:3] == IMPORTED[1:]
    assert not (desk.project.store / "set-aside").exists()


def test_an_edit_is_stored_with_the_type_of_its_field(desk):
    desk.create()
    edited = checkpoint(desk)
    edited["tasks"] = [edited["tasks"][0] | {"line": "3"}, {"description": "new", "line": "4"}]
    save(desk, edited)
    assert [task["line"] for task in desk.tasks().values()] == [3, 4]


def test_a_task_needs_words_unless_the_reviewer_points_at_something(desk):
    with refused("validation_failed", "description: must say"):
        desk.create(" ")
    with refused("validation_failed", "description: must say"):
        desk.agent("tasks.create", type="annotation", description="", file="a.py")
    assert desk.task(desk.create("", file="a.py"))["description"] == ""


def test_half_an_emoji_from_javascript_does_not_damage_the_store(desk):
    desk.write(
        ".annotask/tasks.json", r'[{"id": "task-1", "description": "\ud83d\ude00 \\ud83d cut \ud83d"}]'
    )
    assert desk.task("task-1")["description"] == "😀 \\ud83d cut \ufffd"


def test_a_torn_last_line_is_cut_off(desk):
    first = desk.create()
    with (desk.project.store / "tasks.log").open("ab") as file:
        file.write(b'{"seq":2,"task":{"id":"task-torn","description":"' + b"x" * 5000)
    assert list(desk.tasks()) == [first]
    second = desk.create()
    assert list(reopened(desk)) == [first, second]
    assert b"torn" not in (desk.project.store / "tasks.log").read_bytes()


def test_a_damaged_line_in_the_log_is_named_and_untouched(desk):
    desk.create("first"), desk.create("second")
    desk.close()
    file = desk.project.store / "tasks.log"
    file.write_bytes(broken := file.read_bytes().replace(b'"first"', b'"first'))
    with refused("damaged_file", r"tasks\.log is damaged: line 2"):
        reopened(desk)
    assert file.read_bytes() == broken


def test_the_checkpoint_alone_restores_the_tasks(desk):
    desk.create("one"), desk.create("two")
    tasks = checkpoint(desk)["tasks"]
    (desk.project.store / "tasks.log").unlink()
    assert list(desk.tasks().values()) == tasks


def test_compaction_keeps_every_task_and_the_base_of_a_recent_copy(desk, monkeypatch):
    monkeypatch.setattr(log, "HISTORY_BYTES", 4000)
    quiet, busy, gone = desk.create("quiet"), desk.create("busy"), desk.create("gone")
    ancient = checkpoint(desk)
    desk.user("tasks.delete", task_id=gone)
    for count in range(150):
        desk.user("tasks.update", task_id=busy, notes=str(count))
    recent = checkpoint(desk)
    assert (desk.project.store / "tasks.log").stat().st_size < 12_000
    desk.agent("tasks.update", task_id=busy, notes="newest")
    recent["tasks"][1]["description"] = "edited"
    save(desk, recent)
    assert [desk.task(busy)[name] for name in ("description", "notes")] == ["edited", "newest"]
    ancient["tasks"][0]["description"] = "still mergeable"
    save(desk, ancient)
    tasks = reopened(desk)
    assert [(key, task["description"]) for key, task in tasks.items()] == [
        (quiet, "still mergeable"),
        (busy, "edited"),
    ]


def test_a_store_that_was_removed_starts_again(desk):
    desk.submit(desk.claim(desk.create())["id"])
    desk.close()
    shutil.rmtree(desk.project.store)
    assert desk.tasks() == {}
    assert not desk.project.store.exists()
    task = desk.create()
    with desk.round(task):
        desk.write("a.txt", "a")
    assert paths(desk.review(task)) == ["a.txt"]
