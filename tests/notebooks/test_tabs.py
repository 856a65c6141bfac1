"""The server's side of an open tab. `Tab` does what the Lab extension does."""

import time

import pytest

from annotask_jupyter.core.callers import USER
from annotask_jupyter.core.operations import Call, plain_result
from annotask_jupyter.notebooks import tabs
from tests.support.notebooks import NB, cell_changes, code, edit, picture, read, save, sources
from tests.support.projects import refused


class Tab:
    def __init__(self, desk, minor, name="one"):
        self.desk, self.hash, self.name = desk, None, name
        ids = "abc" if minor >= 5 else ("lab1", "lab2", "lab3")
        self.cells = [
            {"id": key, "type": "code", "source": text} for key, text in zip(ids, sources(desk), strict=True)
        ]
        self.base = [dict(cell) for cell in self.cells]
        self.ids = [cell["stableId"] for cell in self.sync()["cells"]]

    def sync(self):
        args = tabs.Sync(path=NB, tab=self.name, base=self.base, cells=self.cells, fileHash=self.hash)
        reply = plain_result(tabs.sync.invoke(Call(self.desk.project, USER), args))
        had = {cell["id"]: cell["source"] for cell in self.cells}
        self.cells = [
            {
                "id": one["id"],
                "type": one["type"],
                "source": had[one["id"]] if one["source"] is None else one["source"],
            }
            for one in reply["cells"]
        ]
        self.base, self.hash = reply["base"], reply["fileHash"]
        return reply

    def type(self, index, text):
        self.cells[index]["source"] = text
        return self.sync()

    @property
    def texts(self):
        return [cell["source"] for cell in self.cells]


@pytest.fixture(params=[4, 5], ids=["no ids", "ids"])
def tab(desk, request):
    save(desk, code("x = 1", picture(1), count=1), "y = 1", "z = 1", minor=request.param)
    desk.project.ensure_store()
    opened = Tab(desk, request.param)
    opened.minor = request.param
    return opened


def test_an_edit_reaches_the_tab_and_unsaved_text_elsewhere_stays_unsaved(desk, tab):
    tab.type(1, "y = 'typing'")
    edit(desk, tab.ids[0], "x = 2")
    reply = tab.sync()
    assert (tab.texts, reply["dirty"], reply["cells"][0]["outputs"]) == (
        ["x = 2", "y = 'typing'", "z = 1"],
        True,
        None,
    )
    assert sources(desk) == ["x = 2", "y = 1", "z = 1"]


def test_an_agent_builds_on_unsaved_text_and_undo_gives_that_text_back(desk, tab):
    tab.cells.insert(1, {"id": "unsaved", "type": "code", "source": "plot(x)"})
    tab.type(0, "x = 'typed'")
    task = desk.create(file=NB, cell={"id": "unsaved"})
    assert sources(desk) == ["x = 1", "y = 1", "z = 1"]
    assert [(cell["source"], bool(cell["note"])) for cell in read(desk)][:3] == [
        ("x = 'typed'", True),
        ("plot(x)", True),
        ("y = 1", False),
    ]
    with desk.round(task):
        with refused("conflict", "the user is editing cell"):
            edit(desk, tab.ids[0], "x = 'blind'")
        for cell, source in zip(read(desk), ("x = 'agent'", "plot(x, 2)"), strict=False):
            edit(desk, cell["id"], source, expected_hash=cell["hash"])
        edit(desk, "unsaved", "plot(x, 3)")
    assert [cell["before"]["source"] for cell in cell_changes(desk, task)] == ["x = 'typed'", "plot(x)"]
    reply = tab.sync()
    assert (tab.texts, reply["dirty"]) == (["x = 'agent'", "plot(x, 3)", "y = 1", "z = 1"], False)
    assert [cell["conflict"] for cell in reply["cells"]] == [None] * 4
    desk.undo(task)
    tab.sync()
    assert tab.texts == ["x = 'typed'", "plot(x)", "y = 1", "z = 1"]


def test_unsaved_outputs_are_read_and_come_back_after_an_undo(desk, tab):
    tab.cells[1]["run"] = {"outputs": [picture(7)], "execution_count": 9}
    tab.sync()
    assert read(desk)[1]["outputs"][0]["mime_types"] == ["image/png", "text/plain"]
    task = desk.create(file=NB)
    with desk.round(task):
        desk.agent("notebooks.delete", path=NB, cell_id=tab.ids[1])
    assert (
        cell_changes(desk, task)[0]["before"]["outputs"][0]["data"]["image/png"]
        == picture(7)["data"]["image/png"]
    )
    tab.sync()
    desk.undo(task)
    assert tab.sync()["cells"][1]["executionCount"] == 9


def test_a_rewritten_file_refreshes_a_clean_tab_without_trusting_it(desk, tab):
    save(desk, code("x = 1", picture(2), count=5, trusted=True), "y = 1", "z = 1", "new = 1", minor=tab.minor)
    reply = tab.sync()
    first = reply["cells"][0]
    assert (tab.texts[3], reply["dirty"], first["executionCount"]) == ("new = 1", False, 5)
    assert (first["trusted"], first["metadata"], reply["cells"][1]["outputs"]) == (False, {}, None)


def test_a_rewritten_file_never_overwrites_unsaved_text(desk, tab):
    tab.cells[0]["source"] = "x = 'mine'"
    tab.cells[2]["source"] = "z = 'mine'"
    save(desk, "x = 'theirs'", "y = 2", minor=tab.minor)
    reply = tab.sync()
    assert tab.texts == ["x = 'mine'", "y = 2", "z = 'mine'"]
    assert [cell["conflict"] for cell in reply["cells"]] == ["x = 'theirs'", None, ""]


def test_an_agent_reads_the_unsaved_text_of_every_tab(desk, tab):
    other = Tab(desk, tab.minor, "two")
    tab.type(0, "x = 'here'")
    other.type(2, "z = 'there'")
    assert [cell["source"] for cell in read(desk)] == ["x = 'here'", "y = 1", "z = 'there'"]
    edit(desk, tab.ids[0], "x = 'here' * 2", expected_hash=read(desk)[0]["hash"])
    tab.sync()
    other.sync()
    assert (tab.texts[0], other.texts) == ("x = 'here' * 2", ["x = 'here' * 2", "y = 1", "z = 'there'"])


def test_unsaved_deletes_and_moves_stay(desk, tab):
    tab.cells = [tab.cells[2], tab.cells[0]]
    tab.sync()
    edit(desk, tab.ids[0], "x = 2")
    tab.sync()
    assert tab.texts == [cell["source"] for cell in read(desk)] == ["z = 1", "x = 2"]


def test_a_closed_tabs_text_is_forgotten(desk, tab):
    tab.type(0, "discarded")
    tabs.close.invoke(Call(desk.project, USER), tabs.InTab(path=NB, tab="one"))
    assert read(desk)[0]["source"] == "x = 1"


def test_an_open_tab_makes_no_store(desk):
    save(desk, "x", "y", "z", minor=4)
    Tab(desk, 4).type(0, "typing")
    assert not desk.project.store.exists()


def test_a_cell_that_is_typed_again_after_the_browser_crashed_can_be_pinned(desk, tab):
    tab.cells.append({"id": "lost", "type": "code", "source": "plot(x)"})
    tab.sync()
    time.sleep(0.002)  # Drafts are ordered by the millisecond.
    reopened = Tab(desk, tab.minor, "two")
    reopened.cells.append({"id": "retyped", "type": "code", "source": "plot(x)"})
    reopened.sync()
    desk.create(file=NB, cell={"id": "retyped"})
    assert [(cell["id"], cell["source"]) for cell in read(desk)][3:] == [("retyped", "plot(x)")]
    edit(desk, "lost", "plot(y)", expected_hash=read(desk)[3]["hash"])
    reopened.sync()
    assert reopened.texts[3:] == ["plot(y)"]
