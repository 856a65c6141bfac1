import json
import os

import pytest

from annotask_jupyter import Workbench
from annotask_jupyter.design import wireframe_pictures
from tests.support.projects import png_url, refused
from tests.support.sketches import canvas, captured, entry, placeholder, rect, swapped, wireframe

FILE = ".annotask/wireframe.json"
BLOCK = captured("a", rect(0, 0))


def test_reading_makes_no_store(desk):
    assert desk.user("wireframes.get") == {"version": "1.0", "updatedAt": 0, "routes": []}
    assert desk.user("design_session.get")["entries"] == []
    assert desk.user("design_session.snapshots") == {"files": {}, "batches": []}
    assert not desk.project.store.exists()


def test_a_write_names_the_revision_that_it_read_and_is_stored_as_sent(desk):
    sent = wireframe(swapped(background="#fff"), later={"key": None})
    assert desk.user("wireframes.put", **sent) == sent | {"rev": 1}
    for stale in ({}, {"rev": 0}, {"rev": 2}):
        with refused("conflict", "revision 1"):
            desk.user("wireframes.put", **wireframe(canvas(), **stale))
    assert json.loads(desk.read(FILE)) == desk.agent("wireframes.get") == sent | {"rev": 1}
    assert desk.user("wireframes.get", route="/other")["routes"] == []


@pytest.mark.parametrize(
    ("blocks", "path"),
    [
        ([BLOCK | {"rect": rect("1", 0)}], "blocks.0.rect.x"),
        ([BLOCK, captured("b", rect(0, 0), rect(0, 0, -1))], "blocks.1.rect.width"),
        ([{key: value for key, value in BLOCK.items() if key != "anchor"}], "blocks.0.anchor"),
        ([BLOCK | {"kind": "palette"}], "blocks.0.component"),
        ([placeholder("a", rect(0, 0), label="")], "blocks.0.label"),
        ([BLOCK | {"image": "../a.png"}], "blocks.0.image"),
        ([BLOCK, BLOCK], "blocks: two have the id a"),
        ([BLOCK] * 2001, "blocks: List should have at most 2000"),
    ],
)
def test_an_invalid_wireframe_is_refused_whole(desk, blocks, path):
    stored = desk.user("wireframes.put", **wireframe(swapped()))
    with refused("validation_failed", f"^routes.0.canvas.{path}"):
        desk.user("wireframes.put", **wireframe(canvas(*blocks), rev=1))
    assert desk.user("wireframes.get") == stored


def test_an_invalid_session_is_refused_whole(desk):
    stored = desk.user("design_session.put", **desk.user("design_session.get") | {"entries": [entry("a")]})
    with refused("validation_failed", r"^entries\.1\.live\.status"):
        desk.user(
            "design_session.put", **stored | {"entries": [entry("a"), entry("b", live={"status": "?"})]}
        )
    assert desk.user("design_session.get") == stored


def test_a_file_with_a_bom_crlf_and_no_version_opens(desk):
    document = wireframe(swapped())
    text = json.dumps({"updatedAt": 1, "routes": document["routes"]}, indent=2)
    desk.write(FILE, "\ufeff" + text.replace("\n", "\r\n"))
    assert desk.user("wireframes.get") == document


@pytest.mark.parametrize("damage", ["", "{", "null", "[]", '{"updatedAt": 1, "routes": [{}]}'])
def test_a_damaged_file_is_never_overwritten_and_keeps_its_pictures(desk, damage):
    folder = wireframe_pictures.folder(desk.project)
    for name in ("used", "orphan", "fresh"):
        desk.user("wireframes.upload_snapshot", id=name, data=png_url())
        if name != "fresh":
            os.utime(folder / f"{name}.png", (0, 0))
    desk.write(FILE, damage)
    for name, arguments in [("wireframes.put", wireframe(canvas())), ("design_session.discard", {})]:
        with refused("damaged_file", "wireframe.json"):
            desk.user(name, **arguments)
    wireframe_pictures.collect(desk.project)
    assert (desk.read(FILE), len(os.listdir(folder))) == (damage, 3)
    desk.write(FILE, json.dumps(wireframe(canvas(BLOCK | {"image": "used.png"}))))
    wireframe_pictures.collect(desk.project)
    assert sorted(os.listdir(folder)) == ["fresh.png", "used.png"]


def test_a_notebook_edits_a_sketch_and_implements_it(desk):
    desk.user("wireframes.put", **wireframe(canvas(BLOCK)))
    with Workbench(desk.root) as wb:
        assert (wb.wireframes.list(), wb.wireframes.directions("/")) == (["/"], [])
        with wb.wireframes.edit("/") as sketch:
            sketch.blocks[0]["note"] = "Use <b>"
        with refused("conflict"), wb.wireframes.edit("/"), wb.wireframes.edit("/") as other:
            other.blocks[0]["rect"]["y"] += 50
        assert wb.wireframes.directions("/").to_frame()["op"].tolist() == ["move"]
        task = wb.wireframes.implement("/")
        assert "1. Move a 50 px down. Note: Use \\<b\\> (page.html:1)" in task.description
        assert "Use &lt;b&gt;" in wb.design_session._repr_html_()
        assert "captured" in wb.wireframes.get("/")._repr_html_()
        assert [batch.taskId for batch in wb.design_session.batches()] == [task.id]
        with desk.round(task.id):
            desk.write("page.html", "moved")
            desk.write("kept.css", "new")
        wb.design_session.detach("kept.css")
        assert (wb.design_session.undo().reverted, desk.read("kept.css")) == (["page.html"], "new")
        wb.design_session.discard()
        assert (wb.wireframes.list(), wb.design_session.entries()) == ([], [])


def test_no_picture_is_written_through_a_linked_folder(desk):
    desk.write("images/logo.png", "mine")
    desk.project.ensure_store()
    wireframe_pictures.folder(desk.project).symlink_to(desk.root / "images")
    with refused("conflict", "is a link"):
        desk.user("wireframes.upload_snapshot", id="logo", data=png_url())
    assert desk.read("images/logo.png") == "mine"
