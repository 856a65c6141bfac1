import pytest

from annotask_jupyter.design import wireframe_pictures
from annotask_jupyter.workflows.design_session import upkeep
from tests.support.projects import numbered, png_url, refused, tree
from tests.support.sketches import PAGE, entry, instance, swapped, wireframe


@pytest.fixture
def desk(desk):
    """With a sketch, a placed element and a style edit waiting."""
    desk.write(PAGE, numbered(20).replace("\n", "\r\n"))
    desk.user("wireframes.upload_snapshot", id="page", data=png_url())
    desk.user("wireframes.put", **wireframe(swapped(fullImage="page.png"), instances=[instance("rule")]))
    add_entries(desk, entry("colour"))
    return desk


def add_entries(desk, *entries):
    session = desk.user("design_session.get")
    desk.user("design_session.put", **session | {"entries": [*session["entries"], *entries]})


def apply(desk, **options):
    return desk.user("design_session.apply", route="/", **options)


def states(desk):
    """Of the sketch, the placed element, the edit and the direction."""
    [route] = desk.user("wireframes.get")["routes"]
    items = [
        route["canvas"],
        *route["instances"],
        *(one["live"] for one in desk.user("design_session.get")["entries"]),
    ]
    return [item.get("status") for item in items]


def batches(desk):
    return desk.user("design_session.snapshots")["batches"]


def replace(desk, old, new):
    desk.write(PAGE, desk.read(PAGE).replace(f"{old}\r", f"{new}\r"))


WAITING = ["sketch", "placed", "pending", "pending"]
APPLYING = ["building", "building", "applying", "applying"]
WRITTEN = ["building", "building", "written", "written"]


def test_from_apply_to_accept(desk):
    session_id, applied = desk.user("design_session.get")["sessionId"], apply(desk)
    task = desk.task(applied["taskId"])
    assert (task["type"], task["file"], task["route"]) == ("wireframe_apply", PAGE, "/")
    assert task["description"].split("\n\n") == [
        "Implement the wireframe of /",
        "1. Move footer 400 px up: now above header (was below it). (page.html:9)",
        "- Make it red (page.html:1)\n- Insert hr, position after (page.html:2)",
    ]
    assert [one["id"] for one in task["context"]["session"]["entries"]] == applied["entryIds"]
    assert (states(desk), batches(desk)[0]["status"]) == (APPLYING, "running")
    with refused("invalid_body", "nothing is waiting"):
        apply(desk)
    with refused("conflict", task["id"]):
        desk.user("design_session.discard")
    with desk.round(task["id"]):
        replace(desk, "line 1", "color: RED")
    assert (states(desk), batches(desk)[0]["status"], batches(desk)[0]["files"]) == (WRITTEN, "done", [PAGE])
    desk.accept(task["id"])
    session = desk.user("design_session.get")
    assert (session["entries"], desk.user("wireframes.get")["routes"], batches(desk)) == ([], [], [])
    assert session["sessionId"] != session_id
    assert not list(wireframe_pictures.folder(desk.project).iterdir())


def test_a_value_that_is_not_in_the_source_fails_until_a_later_round_writes_it(desk):
    task = apply(desk)["taskId"]
    with desk.round(task):
        replace(desk, "line 1", "<input required>")
    assert states(desk)[2:] == ["failed", "written"]
    desk.deny(task)
    with desk.round(task):
        assert states(desk) == APPLYING
        desk.write("new.css", "h1 { color: red }")
    assert (states(desk), batches(desk)[0]["created"]) == (WRITTEN, ["new.css"])


@pytest.mark.parametrize(
    ("status", "expected"), [("pending", WAITING), ("blocked", WAITING), ("needs_info", APPLYING)]
)
def test_a_task_that_is_handed_back_lets_go_until_it_is_claimed_again(desk, status, expected):
    desk.claim(task := apply(desk)["taskId"])
    desk.agent("tasks.update", task_id=task, status=status)
    assert (states(desk), batches(desk)[0]["status"]) == (expected, "failed")
    desk.claim(task)
    assert states(desk) == APPLYING


def test_applying_again_replaces_the_task_that_was_handed_back(desk):
    desk.claim(first := apply(desk)["taskId"])
    desk.agent("tasks.update", task_id=first, status="pending")
    second = apply(desk)["taskId"]
    assert (list(desk.tasks()), states(desk)) == ([second], APPLYING)


@pytest.mark.parametrize("who", ["user", "agent"])
def test_deleting_the_task_lets_go(desk, who):
    getattr(desk, who)("tasks.delete", task_id=apply(desk)["taskId"])
    assert (states(desk), batches(desk)) == (WAITING, [])


def test_batches_are_undone_newest_first_to_the_byte(desk):
    original, applied = tree(desk.root), []
    for only, line in (("sketch", "line 3"), ("edits", "line 4")):
        applied.append(apply(desk, only=only))
        with desk.round(applied[-1]["taskId"]):
            replace(desk, line, "red")
            desk.write(f"{only}/new.txt", "new")
    with refused("conflict", "only the newest"):
        desk.user("design_session.undo_batch", batchId=applied[0]["batchId"])
    for one in reversed(applied):
        assert desk.user("design_session.undo_batch", batchId=one["batchId"])["skipped"] == []
    assert (tree(desk.root), states(desk), batches(desk)) == (original, WAITING, [])


def test_undo_and_redo_on_the_card_reach_the_session(desk):
    with desk.round(task := apply(desk)["taskId"]):
        replace(desk, "line 1", "red")
    desk.undo(task)
    assert (states(desk), batches(desk)) == (WAITING, [])
    desk.user("review.redo", task_id=task)
    assert (states(desk), len(batches(desk))) == (WRITTEN, 1)


def test_a_file_that_was_edited_since_is_skipped_and_can_be_detached(desk):
    applied = apply(desk)
    with desk.round(applied["taskId"]):
        replace(desk, "line 1", "red")
        desk.write("new.txt", "new")
    replace(desk, "red", "mine")
    files = desk.user("design_session.snapshots")["files"]
    assert {path: one["status"] for path, one in files.items()} == {PAGE: "diverged", "new.txt": "clean"}
    undone = desk.user("design_session.undo_batch", batchId=applied["batchId"])
    assert undone == {"reverted": ["new.txt"], "skipped": [PAGE]}
    assert desk.user("design_session.detach_file", file=PAGE) == {"files": {}, "batches": []}
    assert desk.read(PAGE).startswith("mine\r\n")


def test_discard_keeps_later_edits_detached_files_and_tasks(desk):
    add_entries(desk, entry("placement", instanceId="rule"))
    with desk.round(task := apply(desk)["taskId"]):
        replace(desk, "line 1", "red")
        desk.write("kept.txt", "new")
    replace(desk, "line 20", "mine")
    desk.user("design_session.detach_file", file="kept.txt")
    assert desk.user("design_session.discard") == {
        "revertedFiles": [PAGE],
        "failedFiles": [],
        "removedInstances": 1,
    }
    assert (desk.read(PAGE), desk.read("kept.txt")) == (numbered(20, n20="mine").replace("\n", "\r\n"), "new")
    assert (desk.user("wireframes.get")["routes"], desk.user("design_session.get")["entries"]) == ([], [])
    assert (list(desk.tasks()), batches(desk)) == ([task], [])
    assert not list(wireframe_pictures.folder(desk.project).iterdir())


def test_accepting_keeps_what_has_been_changed_since(desk):
    with desk.round(task := apply(desk)["taskId"]):
        stored = desk.user("wireframes.get")
        stored["routes"][0]["canvas"]["blocks"][0]["note"] = "From another tab"
        desk.user("wireframes.put", **stored)
        session = desk.user("design_session.get")
        session["entries"][0]["change"]["after"] = "blue"
        desk.user("design_session.put", **session)
    desk.accept(task)
    assert states(desk) == ["sketch", "pending"]


def test_a_clients_own_directions_are_used_and_another_routes_wait(desk):
    change = {"type": "wireframe_direction", "description": "Mine"}
    add_entries(desk, entry("here", change=change), entry("there", change=change, route="/other"))
    assert apply(desk, only="sketch")["entryIds"] == ["here"]


def test_a_damaged_session_stops_no_task_and_catches_up_once_mended(desk):
    task, file = apply(desk)["taskId"], ".annotask/design-session.json"
    whole = desk.read(file)
    desk.write(file, "{")
    with desk.round(task):
        pass
    desk.accept(task)
    desk.write(file, whole)
    upkeep.catch_up(desk.project)
    assert (desk.user("wireframes.get")["routes"], desk.user("design_session.get")["entries"]) == ([], [])


def test_accepted_work_is_not_discarded_after_a_damaged_session_was_deleted(desk):
    task, file = apply(desk, only="edits")["taskId"], ".annotask/design-session.json"
    with desk.round(task):
        replace(desk, "line 1", "red")
    accepted = desk.read(PAGE)
    assert batches(desk)[0]["files"] == [PAGE]
    desk.write(file, "{")
    desk.accept(task)
    (desk.root / file).unlink()
    upkeep.catch_up(desk.project)
    assert desk.user("design_session.discard")["revertedFiles"] == []
    assert desk.read(PAGE) == accepted


def test_a_task_that_names_a_blank_instance_takes_no_entry(desk):
    task = apply(desk, only="sketch")["taskId"]
    desk.user("tasks.update", task_id=task, context={"wireframe": {"instances": [{"id": ""}]}})
    with desk.round(task):
        pass
    desk.accept(task)
    assert [one["id"] for one in desk.user("design_session.get")["entries"]] == ["colour"]
