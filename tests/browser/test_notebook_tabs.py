"""An open tab follows its file, and never loses what the user has typed."""

import shutil

import pytest
from playwright.sync_api import expect

from annotask_jupyter import Workbench
from tests.browser.analyst import EXPOSE_APP, Analyst, middle
from tests.support.notebooks import NB, code, markdown, printed, shown
from tests.support.server import JupyterServer, wait_for

HOSTILE = shown({"text/html": "<b>Total</b><img src='x' onerror='window.ran = true'>", "text/plain": "plain"})
RESTORE = "Restore what I had"
OPEN_ON_OTHER_DRIVE = """async (path) => {
    const {contents, serverSettings} = jupyterapp.serviceManager;
    contents.addDrive(new contents.defaultDrive.constructor({name: 'other', serverSettings}));
    await jupyterapp.commands.execute('docmanager:open', {path: `other:${path}`});
}"""


def edit_beside_unsaved_text(analyst, page, minor):
    analyst.write("one = 1", "two = 2", minor=minor)
    analyst.open()
    first = analyst.ids()[0]
    analyst.type_in(1, " # mine")
    analyst.edit_cell(first, "one = '🙂'")
    page.keyboard.type(", still")
    expect(analyst.editor(0)).to_have_text("one = '🙂'")
    analyst.edit_cell(first, "one = '🙃'")
    expect(analyst.editor(0)).to_have_text("one = '🙃'")
    page.keyboard.type(" typing")
    both = ["one = '🙃'", "two = 2 # mine, still typing"]
    analyst.save()
    wait_for(lambda: analyst.sources() == both, "both edits on disk")
    analyst.open()
    expect(analyst.cells.locator(".cm-content")).to_have_text(both)


@pytest.mark.parametrize("minor", [4, pytest.param(5, marks=pytest.mark.full)], ids=["no ids", "ids"])
def test_an_edit_arrives_beside_unsaved_text(analyst, page, minor):
    edit_beside_unsaved_text(analyst, page, minor)
    assert not analyst.is_dirty(), "opening a notebook dirtied it"


@pytest.mark.full
@pytest.mark.parametrize("minor", [4, 5], ids=["no ids", "ids"])
def test_an_edit_arrives_beside_unsaved_text_with_collaboration(collaboration, root, page, minor):
    with JupyterServer(root, *EXPOSE_APP, app="lab") as server:
        analyst = Analyst(server, page, "shared 1")
        edit_beside_unsaved_text(analyst, page, minor)
        assert page.evaluate("jupyterapp.shell.currentWidget.context.model.collaborative")
        task = analyst.pin(analyst.editor(1))
        assert task["cell"]["id"] == analyst.ids()[1]
        expect(analyst.cells.nth(1).locator(".at-nb-mark")).to_be_visible()


@pytest.mark.full
def test_a_notebook_that_jupytext_pairs_is_followed_and_its_text_kept_in_step(with_jupytext, root, page):
    with JupyterServer(root, *EXPOSE_APP, app="lab") as server:
        analyst = Analyst(server, page, "paired")
        (analyst.root / "jupytext.toml").write_text('formats = "ipynb,py:percent"')
        script = analyst.file.with_suffix(".py")
        analyst.write("one = 1", "two = 2", "three = 3")
        analyst.open()
        analyst.type_in(2, "3")
        analyst.save()
        task = analyst.create("Double them", file=NB, cell={"id": "a"})
        analyst.tool("update_task", task_id=task["id"], status="in_progress")
        analyst.type_in(2, " # mine")
        analyst.edit_cell("a", "one = 11")
        analyst.edit_cell("b", "two = 22")
        expect(analyst.editor(1)).to_have_text("two = 22")
        analyst.save()
        analyst.tool("update_task", task_id=task["id"], status="review", resolution="Done.")
        assert [file["path"] for file in analyst.get(f"tasks/{task['id']}/review")["files"]] == [NB]

        analyst.cells.nth(0).get_by_role("button", name="Undo", exact=True).click()
        expect(analyst.editor(0)).to_have_text("one = 1")
        analyst.open()
        expect(analyst.cells.locator(".cm-content")).to_have_text(
            ["one = 1", "two = 22", "three = 33 # mine"]
        )

        script.write_text(edited := script.read_text().replace("one = 1", "one = 'from an editor'"))
        refusal = analyst.user.patch("notebooks/cells", json={"path": NB, "cell_id": "b", "source": ""})
        assert ("jupytext --sync" in refusal.text, script.read_text()) == (True, edited)


def test_a_rewritten_file_refreshes_a_clean_tab_and_never_overwrites_a_dirty_one(analyst, page):
    analyst.write("one = 1", "two = 2", "three = 3")
    analyst.open()
    analyst.save()
    cells = [{"id": "c"} | code("three = 3", printed("3\n"), count=7), {"id": "a"} | code("one = 11")]
    analyst.write(*cells, {"id": "new"} | markdown("# New"))
    expect(analyst.cells.locator(".cm-content:visible")).to_have_text(["three = 3", "one = 11"])
    expect(analyst.cells.nth(2).locator("h1")).to_contain_text("New")
    expect(analyst.cells.nth(0)).to_contain_text("[7]")
    expect(analyst.output(0)).to_have_text("3")
    assert not analyst.is_dirty()
    expect(page.get_by_role("button", name=RESTORE)).to_be_hidden()

    analyst.type_in(1, " # mine")
    analyst.write({"id": "c"} | code("three = 33"), {"id": "a"} | code("one = 'theirs'"))
    clash = page.get_by_role("region", name="Clash with the file")
    expect(clash).to_contain_text("theirs")
    expect(analyst.cells.locator(".cm-content")).to_have_text(["three = 33", "one = 11 # mine"])
    assert analyst.is_dirty()
    page.keyboard.press("ControlOrMeta+s")
    expect(page.get_by_role("dialog")).to_contain_text("File Changed")
    page.get_by_role("dialog").get_by_role("button", name="Cancel").click()
    assert analyst.sources() == ["three = 33", "one = 'theirs'"]
    expect(page.get_by_text("removed the outputs of 1 cell")).to_be_visible()
    clash.get_by_role("button", name="Use the file's").click()
    expect(analyst.editor(1)).to_have_text("one = 'theirs'")

    analyst.type_in(0, " # mine")
    analyst.write({"id": "a"} | code("one = 'theirs'"))
    clash.get_by_role("button", name="Remove the cell").click()
    expect(analyst.cells).to_have_count(1)
    analyst.write({"id": "c"} | code("three = 33"), {"id": "a"} | code("one = 'theirs'"))
    expect(analyst.cells).to_have_count(2)

    whole = analyst.file.read_bytes()
    analyst.file.write_bytes(b"<<<<<<< HEAD\n" + whole)
    expect(page.locator(".at-nb-layer").get_by_role("alert")).to_contain_text("conflict")
    analyst.file.write_bytes(whole.replace(b"three = 33", b"three = 333"))
    expect(page.locator(".at-nb-layer").get_by_role("alert")).to_be_hidden()

    # A save that comes before the tab has heard of a change takes it in first.
    analyst.type_in(1, " # again")
    analyst.file.write_bytes(whole.replace(b"three = 33", b"three = 4"))
    analyst.save()
    assert analyst.sources() == ["three = 4", "one = 'theirs' # again"]

    def agent_reads():
        return analyst.tool("read_notebook", path=NB)["cells"][0]["source"]

    analyst.type_in(0, " # discarded")
    wait_for(lambda: agent_reads() == "three = 4 # discarded", "the agent to see unsaved text")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("about:blank")
    wait_for(lambda: agent_reads() == "three = 4", "the closed page's text to be forgotten")


@pytest.mark.full
@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_what_a_rewritten_file_took_away_can_be_restored(analyst, page, app):
    sources = ["one = 1", "two = 2", "three = 3"]
    analyst.write(code(sources[0], printed("1\n"), count=1), code(sources[1], HOSTILE, count=2), sources[2])
    analyst.open(app)
    analyst.save()
    editors, outputs = analyst.cells.locator(".cm-content"), page.locator(".jp-OutputArea-output")

    analyst.write(*sources)
    expect(page.get_by_text(f"A change to {NB} on disk removed the outputs of 2 cells.")).to_be_visible()
    expect(outputs).to_have_count(0)
    page.get_by_role("button", name=RESTORE).click()
    expect(outputs).to_have_text(["1", "Total"])
    expect(page.get_by_role("button", name=RESTORE)).to_be_hidden()
    assert (analyst.is_dirty(), analyst.saved()[0]["outputs"]) == (True, [])
    analyst.save()

    analyst.write({"id": "x"} | code("import other"), {"id": "y"} | code("other.branch()"))
    expect(page.get_by_text("3 of its 3 cells")).to_be_visible()
    analyst.type_in(1, " # mine")
    page.get_by_role("button", name=RESTORE).click()
    expect(editors).to_have_text(["other.branch() # mine", *sources])
    expect(outputs).to_have_text(["1", "Total"])
    analyst.save()
    assert analyst.sources() == ["other.branch() # mine", *sources]
    assert analyst.saved()[1]["outputs"] == [printed("1\n")]
    assert page.evaluate("window.ran") is None


@pytest.mark.full
def test_two_views_of_one_notebook(analyst, page):
    analyst.write("one = 1", "two = 2")
    analyst.open()
    analyst.command("docmanager:clone")
    views = page.locator(".jp-NotebookPanel")
    first, second = views.nth(0), views.nth(1)
    second.locator("[data-command='annotask:pin']").click()
    expect(second.locator(".at-pin-hint")).to_be_visible()
    page.mouse.click(*middle(second.locator(".cm-content").last.bounding_box()))
    task = analyst.finish_pin()
    assert task["cell"]["id"] == "b"

    # The button acts on the view that it is in, whichever had the focus.
    first.locator("[data-command='annotask:pin']").click()
    expect(first.locator(".at-pin-hint")).to_be_visible()
    page.keyboard.press("Escape")

    analyst.tool("update_task", task_id=task["id"], status="in_progress")
    analyst.tool("insert_cell", path=NB, source="three = 3")
    analyst.tool("update_task", task_id=task["id"], status="review", resolution="Done.")
    for view in (first, second):
        expect(view.locator(".cm-content")).to_have_text(["one = 1", "two = 2", "three = 3"])
        expect(view.locator(".at-nb-mark, .at-nb-card")).to_have_count(2)

    page.evaluate("[...jupyterapp.shell.widgets('main')].find((widget) => widget.context).close()")
    expect(views).to_have_count(1)
    views.get_by_role("button", name="Undo", exact=True).click()
    expect(views.locator(".cm-content")).to_have_text(["one = 1", "two = 2"])


@pytest.mark.full
def test_a_notebook_on_another_drive_is_left_alone(analyst, page):
    analyst.write("one = 1")
    analyst.create("Look here", file=NB, cell={"id": "a"})
    syncs = []
    page.on("request", lambda request: "/notebooks/sync" in request.url and syncs.append(request))
    analyst.open_lab()
    expect(page.locator(".jp-Launcher")).to_be_visible()
    page.evaluate(OPEN_ON_OTHER_DRIVE, f"{analyst.name}/{NB}")
    analyst.await_idle()
    analyst.type_in(0, " # mine")
    analyst.save()
    analyst.toolbar("pin").click()
    expect(page.get_by_role("dialog")).to_contain_text("this server's own disk")
    page.keyboard.press("Escape")
    assert (analyst.sources(), syncs) == (["one = 1 # mine"], [])

    # The task is about the file of the same name on the server's disk.
    page.locator(".lm-TabBar-tab[data-id=annotask-side]").click()
    page.locator("#annotask-side .at-row").click()
    expect(page.locator(".at-nb-outline[data-kind=shown]")).to_be_visible()
    expect(page.locator(".jp-NotebookPanel")).to_have_count(2)


def test_outputs_from_the_file_are_not_trusted_even_where_the_user_trusted_the_cell(analyst, page):
    analyst.write("1 + 1", "2 + 2")
    analyst.open()
    analyst.run_all()
    analyst.save()
    analyst.write(*[code("1 + 1", HOSTILE, count=9, trusted=True)] * 4)
    expect(page.locator(".jp-OutputArea-output b")).to_have_count(4)
    expect(page.locator(".jp-OutputArea-output [onerror]")).to_have_count(0)

    analyst.type_in(0, " # saved")
    analyst.save()
    reply = analyst.user.get(f"{analyst.server.url}api/contents/{analyst.name}/{NB}").json()
    assert [cell["metadata"]["trusted"] for cell in reply["content"]["cells"]] == [False] * 4
    assert page.evaluate("window.ran") is None


@pytest.mark.full
def test_an_open_notebook_makes_no_store_and_is_followed_after_a_rename(analyst, page):
    shutil.rmtree(analyst.root / ".annotask")
    (analyst.root / ".git").mkdir()
    analyst.write("one = 1", minor=4)
    before = analyst.file.read_bytes()
    analyst.open()
    with page.expect_response("**/notebooks/sync*"):
        analyst.type_in(0, " # mine")
    assert analyst.file.read_bytes() == before

    page.evaluate("jupyterapp.shell.currentWidget.context.rename('other.ipynb')")
    analyst.file = analyst.root / "other.ipynb"
    analyst.write("one = 1", "two = 2", minor=4)
    expect(analyst.cells.locator(".cm-content")).to_have_text(["one = 1 # mine", "two = 2"])
    assert not (analyst.root / ".annotask").exists()


@pytest.mark.full
def test_unsaved_outputs_outlive_a_rewritten_file_and_an_agents_undone_delete(analyst, page):
    analyst.write("print('mine')", "two = 2")
    analyst.open()
    analyst.editor(0).click()
    page.keyboard.press("ControlOrMeta+Enter")
    expect(analyst.output(0)).to_have_text("mine")
    analyst.write(code("print('mine')", printed("from the file\n"), count=5), "two = 22")
    expect(analyst.editor(1)).to_have_text("two = 22")
    expect(analyst.output(0)).to_have_text("mine")

    task = analyst.tool("create_task", type="annotation", description="Remove it", file=NB)["id"]
    analyst.tool("update_task", task_id=task, status="in_progress")

    def agent_sees_them():
        return analyst.tool("read_notebook", path=NB)["cells"][0]["outputs"][0]["text"] == "mine\n"

    wait_for(agent_sees_them, "the agent to see unsaved outputs")
    analyst.tool("delete_cell", path=NB, cell_id="a")
    analyst.tool("update_task", task_id=task, status="review")
    expect(analyst.cells).to_have_count(1)
    with Workbench(analyst.file.parent) as workbench:
        workbench.tasks.undo(task)
    expect(analyst.output(0)).to_have_text("mine")


def test_a_clash_follows_later_edits_of_the_file(analyst, page):
    lines = "first = {}\nb = 2\nc = 3\nd = 4\nlast = {}".format
    analyst.write({"id": "a"} | code(lines(1, 5)), {"id": "b"} | code("x = 1"))
    analyst.open()
    analyst.editor(0).click()
    page.keyboard.press("Control+Home")
    page.keyboard.type("my_")
    analyst.write({"id": "a"} | code(lines(11, 5)), {"id": "b"} | code("x = 1"))
    clash = page.get_by_role("region", name="Clash with the file")
    expect(clash).to_contain_text("11")
    analyst.write({"id": "a"} | code(lines(11, 55)), {"id": "b"} | code("x = 1"))
    expect(analyst.editor(0)).to_contain_text("last = 55")
    clash.get_by_role("button", name="Use the file's").click()
    analyst.save()
    assert analyst.sources() == [lines(11, 55), "x = 1"]

    analyst.type_in(1, " # mine")
    analyst.write({"id": "a"} | code(lines(11, 55)), {"id": "b"} | code(""))
    clash.get_by_role("button", name="Use the file's").click()
    expect(analyst.cells.nth(1)).not_to_contain_text("mine")


@pytest.mark.full
def test_typing_goes_on_while_another_cell_moves_past(analyst, page):
    a, b, c = ({"id": name} | code(name) for name in "abc")
    analyst.write(a, b, c)
    analyst.open()
    analyst.type_in(1, " = 1")
    analyst.write(b, c, a)
    expect(analyst.editor(2)).to_have_text("a")
    page.keyboard.type("2")
    expect(analyst.cells.locator(".cm-content")).to_have_text(["b = 12", "c", "a"])
