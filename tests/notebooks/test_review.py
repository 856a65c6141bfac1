import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotask_jupyter.workflows.lookup import BY_NAME
from tests.support.notebooks import (
    NB,
    cell_changes,
    code,
    edit,
    load,
    markdown,
    notebook,
    picture,
    printed,
    read,
    save,
    shown,
    sources,
)
from tests.support.projects import Desk, changed_lines, codes, paths, refused


def statuses(desk, task, section="files"):
    return [(cell["id"], cell["status"]) for cell in cell_changes(desk, task, section)]


def test_added_removed_changed_and_moved_cells_are_told_apart(desk):
    save(desk, *(markdown(text) for text in ("stays", "moves", "goes", "also stays", "old words here")))
    before, task = desk.read(NB), desk.create(file=NB)
    with desk.round(task):
        value = load(desk)
        a, b, _, d, e = value["cells"]
        value["cells"] = [markdown("fresh") | {"id": "z"}, a, d, e | {"source": "new words here"}, b]
        desk.write(NB, json.dumps(value))
    assert statuses(desk, task) == [("z", "added"), ("c", "removed"), ("e", "changed"), ("b", "moved")]
    desk.undo(task, NB, cells=["b", "c"])
    assert sources(desk) == ["fresh", "stays", "moves", "goes", "also stays", "new words here"]
    desk.undo(task)
    assert desk.read(NB) == before


def version(text, count, red, **fields):
    handle = shown({"text/plain": f"<Model at 0x7f{count:010}>", "text/html": f'<table id="T_{count:05}">'})
    return [
        code(text, printed("a\nb\n"), count=count) | fields,
        code("m", handle, count=count + 1),
        code("plot()", picture(red), count=count + 2),
    ]


def test_one_character_a_reserialised_file_and_a_rerun_give_one_line_and_the_real_outputs(desk):
    save(desk, *version("x = 1\ny = 2", 1, 0))
    task = desk.create(file=NB)
    with desk.round(task):
        value = notebook(*version("x = 1\ny = 3", 11, 255, outputs=[printed("a\n"), printed("b\n")]))
        for cell in value["cells"]:
            cell |= {
                "id": cell["id"] * 8,
                "source": "".join(cell["source"]),
                "metadata": {"execution": {"at": "now"}},
            }
        desk.write(NB, json.dumps(value, indent=4))
    (file,) = (review := desk.review(task))["files"]
    assert (changed_lines(file), codes(review)) == (["-y = 2", "+y = 3"], [])
    edited, plot = file["notebook"]["cells"]
    assert (edited["outputsChanged"], plot["sourceChanged"], plot["index"]) == (False, False, 2)
    assert [plot[side]["outputs"][0]["data"]["image/png"] for side in ("before", "after")] == [
        picture(red)["data"]["image/png"] for red in (0, 255)
    ]


def test_a_mere_rerun_is_no_change_but_undo_still_restores_its_bytes(desk):
    save(desk, *version("x", 1, 0))
    before, task = desk.read(NB), desk.create(file=NB)
    with desk.round(task):
        save(desk, *version("x", 5, 0))
    assert (desk.review(task)["files"], codes(desk.review(task))) == ([], ["no_changes"])
    desk.undo(task)
    assert desk.read(NB) == before


def test_21_cells_that_become_one_empty_cell_are_a_mass_deletion_and_come_back(desk):
    save(desk, *(f"step_{number}()" for number in range(21)))
    before, task = desk.read(NB), desk.create(file=NB)
    with desk.round(task):
        save(desk, code("") | {"id": "empty"})
    assert desk.review(task)["warnings"] == [
        {"code": "mass_deletion", "message": f"{NB} lost 21 of its 21 cells."}
    ]
    desk.undo(task)
    assert desk.read(NB) == before


def test_a_notebook_that_the_agent_broke_is_compared_as_text_and_comes_back(desk):
    save(desk, "x")
    before, task = desk.read(NB), desk.create(file=NB)
    with desk.round(task):
        desk.write(NB, before[:-20])
    assert "compared as text" in desk.review(task)["files"][0]["note"]
    desk.undo(task)
    assert desk.read(NB) == before


def test_many_pictures_and_one_changed_point_give_one_cell_and_a_small_answer_for_the_agent(desk):
    def cells(y):
        figure = shown({"application/vnd.plotly.v1+json": {"data": [{"y": [*range(5000), y]}]}})
        return [*(code(f"plot({red})", picture(red)) for red in range(50)), code("fig", figure)]

    save(desk, *cells(1))
    task = desk.create(file=NB)
    with desk.round(task):
        save(desk, *cells(2))
    (cell,) = cell_changes(desk, task)
    assert [
        cell[side]["outputs"][0]["data"]["application/vnd.plotly.v1+json"]["data"][0]["y"][-1]
        for side in ("before", "after")
    ] == [1, 2]
    assert len(json.dumps(BY_NAME["review.get"].tool.show(desk.review(task), None))) < 1000


@pytest.mark.parametrize(
    ("counts", "stale"),
    [
        ((1, 2, 3, 4), ["a", "b", "d"]),
        ((5, 2, 3, 4), ["b", "d"]),
        ((6, 5, 3, 7), ["b", "d"]),
        ((5, 6, 3, 4), ["d"]),
        ((5, 6, 3, 7), []),
    ],
    ids=["nothing rerun", "only the edit", "in the wrong order", "not the last", "all that matter"],
)
def test_cells_that_depend_on_an_edit_and_were_not_rerun_are_stale(desk, counts, stale):
    def cells(first, counts):
        texts = (first, "y = x + 1", "unrelated = 1", "print(y)")
        return [*(code(text, count=count) for text, count in zip(texts, counts, strict=True)), "never_run(x)"]

    save(desk, *cells("x = 1", (1, 2, 3, 4)))
    task = desk.create(file=NB)
    with desk.round(task):
        save(desk, *cells("x = 2", counts))
    review = desk.review(task)
    assert [key for key, _ in review["files"][0]["notebook"]["stale"]] == stale
    assert codes(review) == ["stale_outputs"] * bool(stale)


@pytest.mark.parametrize("cleaning", [[code("pass", count=9) | {"id": "b"}], []], ids=["emptied", "deleted"])
def test_a_cell_is_stale_when_one_that_it_depended_on_stops_mattering(desk, cleaning):
    load_, plot = code("df = load()", count=1), code("plot(df)", count=3) | {"id": "c"}
    save(desk, load_, code("df = df.dropna()", count=2), plot)
    task = desk.create(file=NB)
    with desk.round(task):
        save(desk, load_, *cleaning, plot)
    assert [key for key, _ in desk.review(task)["files"][0]["notebook"]["stale"]] == ["c"]


@pytest.mark.parametrize(("undone", "stale"), [("a", ["c"]), ("c", ["c"]), ("d", [])])
def test_an_undo_by_cell_makes_the_outputs_that_no_longer_match_stale(desk, undone, stale):
    def cells(value, first):
        texts = (f"x = {value}", "y = x", "print(y)", f"print({value})")
        outputs = ([], [], [printed(f"{value}")], [printed(f"{value}")])
        return [code(texts[at], *outputs[at], count=first + at) for at in range(4)]

    save(desk, *cells(1, first=5))
    task = desk.create(file=NB)
    with desk.round(task):
        save(desk, *cells(2, first=9))
    desk.undo(task, NB, cells=[undone])
    assert [key for key, _ in desk.review(task)["files"][0]["notebook"]["stale"]] == stale


@pytest.mark.parametrize("minor", [4, 5])
def test_cells_are_kept_undone_and_redone_one_by_one(desk, minor):
    save(desk, *(markdown(f"{word} text") for word in ("one", "two", "three")), minor=minor)
    before, task = desk.read(NB), desk.create(file=NB)
    a, b, c = (cell["id"] for cell in read(desk))
    with desk.round(task):
        for key in (a, b, c):
            edit(desk, key, "changed")
    desk.user("review.keep", task_id=task, path=NB, cells=[a])
    desk.undo(task, NB, cells=[b])
    assert [(cell["id"], cell["kept"]) for cell in cell_changes(desk, task)] == [(a, True), (c, False)]
    desk.undo(task)
    assert (sources(desk), statuses(desk, task, "undone")) == (
        ["changed", "two text", "three text"],
        [(b, "changed"), (c, "changed")],
    )
    desk.user("review.redo", task_id=task, paths=[NB], cells=[b])
    assert sources(desk) == ["changed", "changed", "three text"]
    assert len(desk.review(task, round=1)["files"][0]["notebook"]["cells"]) == 3
    with refused("validation_failed", "^cells: nope is not among the changed cells"):
        desk.undo(task, NB, cells=["nope"])
    desk.user("store.prune", days=0, remove=True)
    desk.undo(task, NB, cells=[a, b])
    assert desk.read(NB) == before


def test_undo_merges_by_cell_around_the_users_later_save(desk):
    save(desk, code("x = 1\n\n\ny = 1", picture(1), count=1), code("other", picture(1), count=2), "z = 1")
    task = desk.create(file=NB)
    with desk.round(task):
        save(desk, code("x = 2\n\n\ny = 1", picture(2), count=3), code("other", picture(2), count=4), "z = 1")
    later = notebook(
        code("x = 2\n\n\ny = 'mine'", picture(2), count=3),
        code("other", picture(3), count=9),
        "z = 1",
        "mine",
    )
    desk.write(NB, json.dumps(later, indent=2))
    assert desk.undo(task)["reverted"] == [NB]
    expected = notebook(
        code("x = 1\n\n\ny = 'mine'", picture(1), count=1),
        code("other", picture(3), count=9),
        "z = 1",
        "mine",
    )
    assert desk.read(NB) == json.dumps(expected, indent=2)


def test_a_cell_that_the_user_has_rewritten_since_is_a_conflict_and_the_others_can_still_be_undone(desk):
    save(desk, "x = 1", "y = 1")
    task = desk.create(file=NB)
    with desk.round(task):
        save(desk, "x = 2", "y = 2")
    save(desk, "x = 3", "y = 2")
    assert desk.undo(task)["reasons"] == {NB: "cell 1 has been edited or deleted since"}
    desk.undo(task, NB, cells=["b"])
    assert sources(desk) == ["x = 3", "y = 1"]


def test_our_own_tools_credit_their_edits_even_while_rounds_overlap(desk):
    save(desk, markdown("one"), markdown("two"))
    first, second, elsewhere = desk.create(file=NB), desk.create(file=NB), desk.create(file="app.py")
    with desk.round(elsewhere), desk.round(first):
        edit(desk, "a", "first's")
        with desk.round(second):
            edit(desk, "b", "second's", task_id=second)
    assert [statuses(desk, task) for task in (first, second)] == [[("a", "changed")], [("b", "changed")]]
    assert [paths(desk.review(elsewhere), section) for section in ("files", "unattributed")] == [[], []]


ACTIONS = st.lists(
    st.tuples(
        st.sampled_from(["edit", "insert", "delete"]),
        st.integers(0, 9),
        st.sampled_from(["", "x", "x = 1\ny", "é"]),
    ),
    min_size=1,
    max_size=6,
)


@settings(max_examples=settings().max_examples // 3)
@given(minor=st.sampled_from([4, 5]), actions=ACTIONS, order=st.randoms(use_true_random=False))
def test_undoing_every_cell_in_any_order_restores_every_byte(minor, actions, order):
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(Path(folder))
        try:
            save(desk, code("x", picture(1), count=1), "x", markdown("# é"), "x = 1\nz", minor=minor)
            before, task = desk.read(NB), desk.create(file=NB)
            with desk.round(task):
                for action, place, source in actions:
                    if ids := [cell["id"] for cell in read(desk)]:
                        key = ids[place % len(ids)]
                        desk.agent(f"notebooks.{action}", path=NB, cell_id=key, after=key, source=source)
            for _ in range(20):
                if changed := cell_changes(desk, task):
                    assert desk.undo(task, NB, cells=[order.choice(changed)["id"]])["reverted"] == [NB]
            assert (cell_changes(desk, task), sources(desk)) == ([], ["x", "x", "# é", "x = 1\nz"])
            desk.undo(task)
            assert desk.read(NB) == before
        finally:
            desk.close()


def test_a_task_follows_a_notebook_that_is_renamed_in_jupyter(desk, server):
    save(desk, "x = 1", "y = 1", minor=4)
    before, key = desk.read(NB), read(desk)[0]["id"]
    task = desk.create(file=NB, line=1, cell={"id": key})
    with desk.round(task):
        edit(desk, key, "x = 2")
    server.user.patch(f"{server.url}api/contents/{NB}", json={"path": "named.ipynb"}).raise_for_status()
    assert (desk.task(task)["file"], desk.agent("code.context", task_id=task)["excerpt"]) == (
        "named.ipynb",
        "x = 2",
    )
    assert desk.undo(task)["reverted"] == ["named.ipynb"]
    assert desk.read("named.ipynb") == before
