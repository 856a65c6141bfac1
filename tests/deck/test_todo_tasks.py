from concurrent.futures import ThreadPoolExecutor

import pytest

from annotask_jupyter.core.callers import AGENT, Call
from annotask_jupyter.deck.todo_operations import AddTodo, add_todo
from annotask_jupyter.tasks.model import UpdateTask
from annotask_jupyter.tasks.operations import update_task
from annotask_jupyter.workflows import briefing
from annotask_jupyter.workflows.isolation.places import isolate
from tests.deck.decks import TODO, change, make_shop, shop, todos
from tests.support.projects import refused


def finish(desk, task_id):
    with desk.round(task_id):
        pass
    desk.accept(task_id)


def test_a_todo_becomes_one_task_which_ticks_it_when_accepted(desk):
    make_shop(desk, "- [ ] a\n- [ ] b\n  Mind the tax.\n\n  - [ ] sub\n- [ ] c\n")
    with ThreadPoolExecutor(4) as pool:
        [task_id] = set(
            pool.map(lambda _: desk.user("deck.todoToTask", tentacle_id="shop", itemIndex=1)["id"], range(4))
        )
    task = change(desk, "todoToTask", 1)
    assert (task["id"], task["description"]) == (task_id, "b\n\nMind the tax.\n\n- [ ] sub")
    assert "The cart." in briefing.first_prompt(desk.project, task)
    assert [todo["taskId"] for todo in shop(desk)["todos"]] == [None, task_id, None, None]

    with desk.round(task_id):
        assert shop(desk)["status"] == "active"
        with refused("forbidden", "when the reviewer accepts"):
            desk.agent("deck.toggleTodo", tentacle_id="shop", itemIndex=1, done=True)
        desk.write(TODO, "- [ ] new\r\n- [ ] a\r\n## Doing\r\n* [ ] b\r\n")
    assert shop(desk)["status"] == "needs-review"
    desk.accept(task_id)
    assert desk.read(TODO) == "- [ ] new\r\n- [ ] a\r\n## Doing\r\n* [x] b\r\n"
    assert shop(desk)["status"] == "idle"
    with refused("validation_failed", "done already"):
        change(desk, "todoToTask", 2)
    desk.user("tasks.reopen", task_id=task_id)
    assert (todos(desk)[2], shop(desk)["todos"][2]["taskId"]) == (("b", False), task_id)


def test_a_task_stays_with_its_todo_through_our_own_edits(desk):
    make_shop(desk, "- [ ] same\n- [ ] same\n- [ ] same\n")
    first, second = (change(desk, "todoToTask", index)["id"] for index in (0, 1))
    change(desk, "deleteTodo", 0)
    change(desk, "editTodo", 0, text="reworded")
    finish(desk, first)
    assert todos(desk) == [("reworded", False), ("same", False)]
    finish(desk, second)
    assert todos(desk) == [("reworded", True), ("same", False)]


@pytest.mark.parametrize(
    "edited", ["## A\n- [ ] test\n## B\n", "## A\n- [ ] test\n## B\n- [ ] tests\n", b"\xff"]
)
def test_a_todo_that_is_gone_ticks_no_other_and_the_task_is_accepted(desk, edited):
    make_shop(desk, "## A\n- [ ] test\n## B\n- [ ] test\n")
    task_id = change(desk, "todoToTask", 1)["id"]
    desk.write(TODO, edited)
    before = (desk.root / TODO).read_bytes()
    assert desk.user("deck.todoOfTask", task_id=task_id)["text"] is None
    finish(desk, task_id)
    assert desk.task(task_id)["status"] == "accepted"
    assert (desk.root / TODO).read_bytes() == before


def test_a_nested_todos_task_says_what_it_is_part_of(desk):
    make_shop(desk, "- [ ] a\n  - [ ] no\n- [ ] b\n  - [ ] c\n    - [ ] test\n")
    assert change(desk, "todoToTask", 4)["description"] == "test\n\nPart of: b > c"


def test_a_worktree_shares_the_deck_and_its_accepted_task_ticks(desk):
    desk.write("app.py", "old\n")
    desk.commit_all()
    make_shop(desk, "- [ ] a\n")
    task_id = change(desk, "todoToTask", 0)["id"]
    place = isolate(desk.project, task_id)
    call = Call(place, AGENT)
    update_task.invoke(call, UpdateTask(task_id=task_id, status="in_progress"))
    (place.root / "app.py").write_text("new\n")
    add_todo.invoke(call, AddTodo(tentacle_id="shop", text="found on the way"))
    update_task.invoke(call, UpdateTask(task_id=task_id, status="review"))
    desk.accept(task_id)
    assert (desk.read("app.py"), todos(desk)) == ("new\n", [("a", True), ("found on the way", False)])


def test_a_deleted_task_frees_its_todo(desk):
    make_shop(desk, "- [ ] a\n")
    desk.user("tasks.delete", task_id=change(desk, "todoToTask", 0)["id"])
    assert shop(desk)["todos"][0]["taskId"] is None
    assert [change(desk, "todoToTask", 0)["id"]] == list(desk.tasks())


def test_a_task_becomes_one_todo(desk):
    make_shop(desk, "* [ ] a\n")
    task_id = desk.create("\nFix\x1b the  total\n\n- [x] not a second todo")
    desk.user("deck.taskToTodo", task_id=task_id, tentacle_id="shop")
    with refused("conflict", "already"):
        desk.user("deck.taskToTodo", task_id=task_id, tentacle_id="shop")
    assert change(desk, "todoToTask", 1)["id"] == task_id
    finish(desk, task_id)
    assert desk.read(TODO) == "* [ ] a\n* [x] Fix the total\n"


def rewrite_todos(desk, old, new):
    where = {"tentacle_id": "shop", "filename": "todo.md"}
    read = desk.agent("deck.readFile", **where)
    desk.agent(
        "deck.writeFile", **where, revision=read["revision"], content=read["content"].replace(old, new)
    )


def test_an_agent_cannot_tick_a_tasks_todo_by_writing_the_whole_file(desk):
    make_shop(desk, "- [ ] a\n- [ ] b\n")
    change(desk, "todoToTask", 1)
    with refused("forbidden", "when the reviewer accepts"):
        rewrite_todos(desk, "[ ]", "[x]")
    rewrite_todos(desk, "[ ] a", "[x] a")
    assert todos(desk) == [("a", True), ("b", False)]


def test_secrets_leave_what_an_agent_adds_and_stay_in_the_users_own_lines(desk, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "battery-staple")
    said = "Use battery-staple"
    make_shop(desk, f"- [ ] {said}\r\n")
    desk.agent("deck.addTodo", tentacle_id="shop", text=f"{said} too")
    rewrite_todos(desk, "too\n", f"too\n{said}\n")
    assert desk.read(TODO) == f"- [ ] {said}\r\n- [ ] Use REDACTED too\r\nUse REDACTED\r\n"
    assert desk.agent("deck.create", name="till", description=said)["description"] == "Use REDACTED"
    made = [call("tasks.create", type="annotation", description=said) for call in (desk.agent, desk.user)]
    assert [task["description"] for task in made] == ["Use REDACTED", said]
