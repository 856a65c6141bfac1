"""Who made a task, a message or a decision, and what agents are told of a pin."""

import json
from contextlib import closing

import pytest

from annotask_jupyter.core.callers import Caller
from annotask_jupyter.tasks import presenters
from annotask_jupyter.workflows.session import Session

GUEST, OWNER, AGENT = {"role": "user", "name": "guest"}, {"role": "user"}, {"role": "agent"}


@pytest.fixture
def guest(root):
    with closing(Session(root, Caller("user", person="guest"))) as session:
        yield session.call


def test_every_decision_has_its_author(desk, guest):
    desk.write("a.txt", "one\n")
    task_id = guest("tasks.create", type="annotation", description="Fix it")["id"]
    desk.claim(task_id)
    asked = desk.agent("tasks.update", task_id=task_id, questions=[{"id": "q", "text": "Which?"}])
    answered = [asked["agent_feedback"][0] | {"answered_at": 1, "answers": [{"id": "q", "value": "This"}]}]
    guest("tasks.update", task_id=task_id, status="in_progress", agent_feedback=answered)
    desk.agent("tasks.update", task_id=task_id, agent_feedback=answered)
    desk.write("a.txt", "two\n")
    desk.submit(task_id)
    guest("review.deny", task_id=task_id, feedback="No", revert=True)
    summary = presenters.summary(desk.task(task_id))
    assert (summary["created_by"], summary["denied_by"]) == ("guest", "guest")
    desk.user("review.redo", task_id=task_id)
    with desk.round(task_id):
        pass
    archived_at = guest("tasks.update", task_id=task_id, status="accepted")["archivedAt"]
    desk.user("review.revert", task_id=task_id)
    assert desk.task(task_id)["archivedAt"] == archived_at
    task = guest("tasks.reopen", task_id=task_id)

    assert task["createdBy"] == GUEST
    assert [(decision["action"], decision["by"]) for decision in task["decisions"]] == [
        *(("answered", GUEST), ("denied", GUEST), ("undone", GUEST), ("redone", OWNER)),
        *(("accepted", GUEST), ("undone", OWNER), ("reopened", GUEST)),
    ]
    assert {round_["agent"] for round_ in desk.user("review.get", task_id=task_id)["rounds"]} == {""}


def test_a_caller_cannot_choose_the_author(desk):
    claims = {"createdBy": GUEST, "by": GUEST, "decisions": [{"action": "accepted", "by": GUEST, "at": 1}]}
    task_id = desk.agent("tasks.create", type="annotation", description="Mine", **claims)["id"]
    desk.agent("tasks.update", task_id=task_id, notes="x", **claims)
    assert desk.agent("messages.post", task_id=task_id, role="user", content="Hi", **claims)["by"] == AGENT

    file = desk.project.store / "tasks.json"
    listed = desk.user("tasks.list")
    edited = [listed["tasks"][0] | claims, {"id": "task-added", "description": "Added"} | claims]
    file.write_text(json.dumps({"version": "1.0", "logSeq": listed["logSeq"], "tasks": edited}))
    assert [(task["createdBy"], task.get("decisions")) for task in desk.tasks().values()] == [
        (AGENT, None)
    ] * 2


def test_a_message_that_someone_else_changes_says_so(desk, guest):
    task_id = desk.create()
    message = {"task_id": task_id}
    message["message_id"] = guest("messages.post", task_id=task_id, role="user", content="Wait")["id"]
    assert "editedBy" not in guest("messages.patch", **message, content="Wait a bit")
    patched = desk.user("messages.patch", **message, content="Go ahead")
    assert (patched["by"], patched["editedBy"]) == (GUEST, OWNER)


def test_a_guessed_line_is_never_shown_to_an_agent_as_exact(desk):
    desk.write("page.html", "<h1>Hello</h1>\n")
    place, doubt = (
        {"file": "page.html", "line": 1},
        {"precision": "approximate", "precision_note": "Guessed."},
    )
    sure, guessed = desk.create(**place, precision="exact"), desk.create(**place, **doubt)
    assert presenters.summary(desk.task(guessed)).items() >= doubt.items()
    assert desk.agent("code.context", task_id=guessed).items() >= (doubt | {"anchor": "approximate"}).items()
    assert desk.agent("code.context", task_id=sure)["precision"] == "exact"
    desk.write("page.html", "<h1>Hello!</h1>\n")
    changed = desk.agent("code.context", task_id=sure)
    assert (changed["precision"], "has changed" in changed["precision_note"]) == ("approximate", True)


def test_a_summary_names_an_arrows_end_and_the_first_selected_elements(desk):
    element = {"tag": "a", "text": "Home", "file": "nav.html", "line": 3, "precision": "exact"}
    context = {"to_element": element | {"classes": "x"}, "elements": [element] * 30}
    summary = presenters.summary(desk.task(desk.create(context=context)))
    assert (summary["to_element"], summary["elements"]) == (element, [element] * 20)
    assert summary["element_count"] == 30
