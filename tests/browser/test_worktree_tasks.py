"""Tasks in worktrees, as the reviewer meets them."""

import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.agents.connecting import KEY, connect
from tests.agents.model import ScriptedModel
from tests.browser.analyst import EXPOSE_APP, Analyst
from tests.browser.auditing import fix, verdict_of
from tests.browser.designing import VITE_PAGE, assert_accessible, open_review, open_tab
from tests.browser.running import expect_badge, fix_typo
from tests.browser.studio import FIXED, HOME, TYPO
from tests.support import notebooks
from tests.support.projects import Desk
from tests.support.server import JupyterServer, wait_for
from tests.support.worktrees import done_in_worktree, folder_of, isolated_task, worktree_round


@pytest.fixture
def desk(studio):
    with closing(Desk(studio.root)) as opened:
        opened.write(".gitignore", "guide.json\n.env\ndist/\n")
        opened.write(".env", "MODE=mine")
        opened.write("dist/bundle.js", "")
        opened.commit_all()
        yield opened


def test_run_all_in_parallel_then_try_it_meet_a_conflict_and_accept(studio, page, desk):
    studio.open_app()
    task = studio.pin(studio.app.locator("h1"), "Fix the typo")
    with ScriptedModel(key=KEY) as model:
        connect(studio.user, model)
        model.script(fix_typo(), "It says trail now.")
        page.get_by_label("In parallel").check()
        studio.button("Run all").click()
        # The app cannot start without this file, which git ignores.
        expect(page.get_by_label("guide.json")).to_have_value("copy")
        page.get_by_label("guide.json").select_option("link")
        studio.button("Confirm and run").click()
        expect(studio.row("Fix the typo")).to_contain_text("To review")
    studio.row("Fix the typo").click()
    studio.assert_only_the_target_differs(task)
    expect(studio.app.locator("h1")).to_have_text(TYPO)

    studio.button("Try it").click()
    expect(page.frame_locator(".at-trial iframe").locator("h1")).to_have_text(FIXED)
    studio.button("Close").click()

    studio.edit(HOME, TYPO, "Find your next walk")
    studio.button("Accept").click()
    expect(page.get_by_text("It conflicts with your folder")).to_be_visible()
    expect_badge(page, "To review")
    studio.button("Use the task's lines").click()
    expect(page.get_by_role("group", name=HOME)).to_contain_text("Find your next walk")
    expect(page.get_by_text("Nothing was applied")).to_be_hidden()
    assert "Find your next walk" in studio.read(HOME)
    studio.button("Accept").click()
    expect(studio.app.locator("h1")).to_have_text(FIXED)


@pytest.mark.full
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_one_run_a_failed_set_up_and_an_app_that_cannot_start(studio, page, desk, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 1024, "height": 768})
    task = studio.create("Fix the typo", file=HOME, line=7, route="/")
    with ScriptedModel(key=KEY) as model:
        connect(studio.user, model)
        model.script(fix_typo(), "It says trail now.")
        studio.open_shell(task=task["id"])
        studio.button("Options for this run").click()
        page.get_by_label("In a worktree").check()
        page.get_by_role("dialog").get_by_role("button", name="Run", exact=True).click()
        page.get_by_label("guide.json").select_option("skip")
        page.get_by_label("Then run").fill("echo no network; exit 3")
        assert_accessible(page)
        studio.button("Confirm and run").click()
        expect_badge(page, "To review")
    expect(page.get_by_role("region", name="Worktree")).to_contain_text("failed with exit code 3")
    expect(page.get_by_text("The app is not running in the worktree")).to_be_visible()
    assert_accessible(page)

    page.keyboard.press("y")
    page.get_by_label("Command, run in the worktree").fill(f"{sys.executable} app.py")
    page.keyboard.press("Enter")
    expect(page.get_by_role("log", name="App log")).to_contain_text("guide.json")
    expect(page.get_by_role("dialog")).to_contain_text("The app failed")
    assert_accessible(page)
    page.keyboard.press("Escape")

    studio.button("Set up again").click()
    page.get_by_label("guide.json").select_option("copy")
    page.get_by_label("Then run").fill("")
    studio.button("Confirm and set up").click()
    expect(page.get_by_text("The set-up did not finish")).to_be_hidden()
    studio.button("Try it").click()
    expect(page.frame_locator(".at-trial iframe").locator("h1")).to_have_text(FIXED)
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_role("img", name="After", exact=True)).to_be_visible()

    (folder_of(desk, task["id"]) / "notes.txt").write_text("by hand")
    studio.edit(HOME, TYPO, "Find your next walk")
    page.reload()
    expect(studio.button("Include")).to_be_visible()
    assert_accessible(page)
    studio.button("Include").click()
    expect(page.get_by_role("group", name="notes.txt")).to_contain_text("by hand")
    with ScriptedModel(key=KEY) as model:
        connect(studio.user, model)
        model.script("Your wording is better.")
        studio.button("Keep mine, and send it back").click()
        expect(page.get_by_text("Your last feedback")).to_be_visible()
    assert "clashed" in str(model.requests[0].body)
    expect(page.get_by_text("It conflicts with your folder")).to_be_hidden()

    studio.button("Settings").click()
    expect(page.get_by_role("region", name="Worktrees")).to_contain_text("Copies .env, guide.json.")


@pytest.mark.full
def test_in_lab_its_files_open_and_its_notebook_runs_there(studio, page, desk):
    notebooks.save(desk, "print(open('a.txt').read())")
    desk.write("a.txt", "from my folder")
    task = done_in_worktree(desk, {"a.txt": "from the worktree"}, file=notebooks.NB)
    studio.open_lab(annotask="open", task=task)
    annotask = page.get_by_role("tab", name=f"Annotask: {studio.name}")
    studio.button("Open files").click()
    page.locator("#annotask-worktree .jp-DirListing-item", has_text="a.txt").dblclick()
    editor = page.locator(".jp-FileEditor .cm-content")
    expect(editor).to_have_text("from the worktree")
    editor.click()
    page.keyboard.press("Control+End")
    page.keyboard.type(", by hand")
    page.keyboard.press("Control+s")
    annotask.click()
    expect(page.get_by_role("group", name="a.txt")).to_contain_text("by hand")
    assert desk.read("a.txt") == "from my folder"

    studio.button("Try it").click()
    expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
    page.locator(".jp-Notebook .cm-content").click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".jp-OutputArea-output")).to_have_text("from the worktree, by hand")
    page.keyboard.press("Control+s")
    annotask.click()
    expect(page.get_by_role("group", name=notebooks.NB).first).to_be_visible()
    studio.button("Accept").click()
    expect(page.locator("[data-annotask-worktree], #annotask-worktree")).to_have_count(0)
    assert desk.read("a.txt") == "from the worktree, by hand"


def try_beside_the_users_own_notebook(analyst, page):
    def set_price(price):
        with worktree_round(desk, task) as there:
            there.agent("notebooks.edit", path=notebooks.NB, cell_id="a", source=f"price = {price}")

    analyst.write("price = 1")
    shown = page.locator(".jp-NotebookPanel .cm-content")
    with closing(Desk(analyst.root)) as desk:
        desk.commit_all()
        task = isolated_task(desk, file=notebooks.NB, cell={"id": "a"})
        set_price(2)
        analyst.open_lab(annotask="open", task=task)
        expect(shown).to_have_text(["price = 1"])
        analyst.button("Try it").click()
        expect(shown).to_have_text(["price = 1", "price = 2"])
        page.wait_for_function("() => jupyterapp.shell.currentWidget.context.model.dirty")  # by its kernel
        desk.deny(task)
        set_price(3)
    expect(shown).to_have_text(["price = 1", "price = 3"])
    assert analyst.sources() == ["price = 1"]
    analyst.button("Accept").click()
    expect(page.locator("[data-annotask-worktree]")).to_have_count(0)
    expect(shown).to_have_text(["price = 3"])


@pytest.mark.full
def test_a_notebook_follows_its_worktree_and_the_users_own_follows_the_accept(analyst, page):
    try_beside_the_users_own_notebook(analyst, page)


@pytest.mark.full
def test_the_same_with_collaboration(collaboration, root, page):
    with JupyterServer(root, *EXPOSE_APP, app="lab") as server:
        try_beside_the_users_own_notebook(Analyst(server, page, "shared 1"), page)


@pytest.mark.full
def test_the_users_notebook_shows_what_accept_would_do_and_one_notification_tells_of_all(analyst, page):
    analyst.write("a = 1", "b = 1", "c = 1", "import os")
    with closing(Desk(analyst.root)) as desk:
        desk.commit_all()
        analyst.open()
        task = isolated_task(desk, file=notebooks.NB, cell={"id": "a"})
        with worktree_round(desk, task) as there:
            there.agent("notebooks.edit", path=notebooks.NB, cell_id="a", source="a = 2")
            there.agent("notebooks.insert", path=notebooks.NB, after="b", source="new = 1")
            there.agent("notebooks.delete", path=notebooks.NB, cell_id="d")
        toasts = page.locator(".jp-toast-message")
        expect(toasts).to_have_text(["Ready to review: Fix it"])
        for name in "xy":
            done_in_worktree(desk, {f"{name}.txt": name})
    expect(toasts).to_have_text(["3 tasks need you"])
    for index, heading in ((0, "Edited"), (1, "Added"), (3, "Removed a cell")):
        expect(analyst.cells.nth(index).locator(".at-nb-card strong")).to_have_text(
            f"{heading} in a worktree"
        )
    expect(page.get_by_text("Stale: this cell")).to_have_count(0)

    analyst.type_in(0, "  # mine")
    analyst.user.patch(f"tasks/{task}", json={"status": "accepted"}).raise_for_status()
    expect(page.get_by_role("region", name="Clash with the file")).to_contain_text("a = 2")
    expect(page.locator(".jp-NotebookPanel .cm-content")).to_have_text(
        ["a = 1  # mine", "b = 1", "new = 1", "c = 1"]
    )


@pytest.mark.full
def test_undo_after_accept_and_delete_before_it(studio, page, desk):
    accepted, deleted = (
        done_in_worktree(desk, {name: "new"}, description=name) for name in ("a.txt", "b.txt")
    )
    open_review(studio, {"id": deleted})
    expect(page.get_by_role("group", name="b.txt")).to_be_visible()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("form", name="Delete the task")).to_contain_text("never reach your folder")
    page.keyboard.press("Enter")
    expect(studio.row("b.txt")).to_have_count(0)
    studio.row("a.txt").click()
    studio.button("Accept").click()
    wait_for(lambda: accepted not in [task["id"] for task in desk.tasks()], "the accept")
    assert desk.read("a.txt") == "new"
    page.get_by_text("Archive", exact=True).click()
    studio.row("a.txt").click()
    studio.button("Undo").click()
    studio.button("Undo 1 file").click()
    wait_for(lambda: not (desk.root / "a.txt").exists(), "the undo")
    [kept] = wait_for(lambda: studio.get("worktrees")["recovered"], "the recovered work")
    assert desk.git("show", f"{kept['ref']}:b.txt") == "new"


@pytest.mark.full
def test_a_verdict_comes_from_the_worktrees_vite(vite_studio, page):
    studio = vite_studio
    studio.edit(VITE_PAGE, "<h1", '<button className="close" />\n<h1')
    with closing(Desk(studio.root)) as desk:
        desk.write(".gitignore", "node_modules/\n")
        desk.commit_all()
        studio.open_app()
        task = fix(studio, open_tab(studio, "Audit", "Accessibility"), "Buttons must have discernible text")
        desk.user("isolation.confirm_setup", suggested=True)
        desk.user("isolation.create", task_id=task["id"])
        with worktree_round(desk, task["id"]) as there:
            there.write(VITE_PAGE, there.read(VITE_PAGE).replace('"close" />', '"close">Shut</button>'))
    expect(verdict_of(studio, task)).to_contain_text("The finding is gone")
    expect(studio.app.locator("button.close")).to_have_text("")
    studio.button("Try it").click()
    expect(page.frame_locator(".at-trial iframe").locator("button.close")).to_have_text("Shut")


@pytest.mark.full
def test_a_stopped_trial_stays_stopped_though_its_picture_is_missing(studio, page, desk):
    studio.open_app()
    task = studio.pin(studio.app.locator("h1"), "Fix the typo")
    desk.user("isolation.confirm_setup", suggested=True)
    desk.user("isolation.create", task_id=task["id"])
    with worktree_round(desk, task["id"]) as there:
        there.write(HOME, there.read(HOME).replace(TYPO, FIXED))
    page.route("**/review/picture*", lambda route: route.abort())
    with page.expect_request("**/review/picture*"):
        open_review(studio, task)
    studio.button("Try it").click()
    expect(page.locator(".at-trial iframe")).to_be_visible()
    studio.button("Stop the worktree's app").click()
    expect(page.locator(".at-trial iframe")).to_be_hidden()
    page.wait_for_timeout(2000)  # Nothing announces that nothing has started.
    assert studio.user.get("apps", params={"taskId": task["id"]}).json() == {"apps": []}
