import pytest

from annotask_jupyter import Workbench
from tests.support.projects import refused

TODO = ".annotask/tentacles/api/todo.md"


@pytest.fixture
def wb(root):
    with Workbench(root) as opened:
        opened.tentacles.create("api", "The <i>routes</i>")
        yield opened


def test_todos_are_named_by_index_text_or_themselves(wb, desk):
    for text in ("one", "two", "three"):
        todos = wb.tentacles.add_todo("api", text)
    wb.tentacles.edit_todo("api", todos[2], "<third>")
    wb.tentacles.tick("api", "two")
    wb.tentacles.delete_todo("api", 0)
    assert desk.read(TODO).endswith("- [x] two\n- [ ] <third>\n")
    (tentacle,) = wb.tentacles.list()
    assert repr(tentacle) == "<Tentacle 'api' [idle] 1/2 done>"
    assert "&lt;i&gt;routes" in wb.tentacles._repr_html_()
    assert "☐ &lt;third&gt;" in wb.tentacles.get(tentacle)._repr_html_()
    for missing in ("one", 2, -1):
        with refused("not_found", "has no todo"):
            wb.tentacles.tick("api", missing)


def test_an_index_that_an_agent_has_shifted_is_refused(wb, desk):
    wb.tentacles.add_todo("api", "one")
    desk.write(TODO, shifted := "- [ ] new\n- [ ] one\n- [ ] new\n")
    with refused("conflict", "has changed"):
        wb.tentacles.delete_todo("api", 0)
    with refused("conflict", "2 todos"):
        wb.tentacles.delete_todo("api", "new")
    assert desk.read(TODO) == shifted


def test_a_write_is_refused_if_the_file_changed_since_it_was_read(wb, desk):
    wb.tentacles.write("api", "notes.md", "one\n")
    wb.tentacles.write("api", "CONTEXT.md", "# API\n")
    desk.write(".annotask/tentacles/api/notes.md", "an agent's\n")
    with refused("conflict"):
        wb.tentacles.write("api", "notes.md", "two\n")
    wb.tentacles.write("api", "notes.md", wb.tentacles.read("api", "notes.md") + "two\n")
    assert wb.tentacles.read("api", "notes.md") == "an agent's\ntwo\n"
    assert wb.tentacles.set_skills("api", ["lint"]).suggestedSkills == ["lint"]
    wb.tentacles.delete("api")
    assert wb.tentacles._repr_html_() == "<p>No tentacles.</p>"


def test_todos_and_tasks_become_each_other(wb):
    other = wb.tasks.create("Rename it")
    wb.tentacles.add_todo("api", "Add paging")
    task = wb.tentacles.task_from_todo("api", "Add paging")
    assert [todo.taskId for todo in wb.tentacles.todo_from_task("api", other.id)] == [task.id, other.id]
    wb.tasks.claim(task.id)
    wb.tasks.submit(task.id, "Done")
    wb.tasks.accept(task.id)
    assert [todo.done for todo in wb.tentacles.todos("api")] == [True, False]
