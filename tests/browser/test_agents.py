"""The Agents page and TerminalPanel, on real shells and the real Claude Code."""

import re
import subprocess

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.browser.terminals import choose, column, new_shell, node, rows, run
from tests.support.server import JupyterServer, wait_for


@pytest.fixture
def studio(studio):
    yield studio
    for terminal in studio.get("terminal-snapshots"):
        studio.user.post(f"terminals/{terminal['terminalId']}/kill")


def test_a_shell_is_started_used_stopped_resumed_and_deleted(studio, page):
    sockets, refused = [], []
    page.on("websocket", lambda socket: "/terminals/" in socket.url and sockets.append(socket.url))
    page.on("console", lambda message: "Content Security" in message.text and refused.append(message.text))
    studio.open_shell(page="agents")
    studio.button("Start an agent").click()
    page.get_by_role("radio", name="Shell").check()
    page.get_by_role("textbox", name="Name").fill("<b>build</b>")
    page.get_by_role("radio", name="A new worktree").check()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("needs a git repository")
    page.get_by_role("radio", name="The project folder").check()
    page.keyboard.press("Enter")
    shell = column(page, "<b>build</b>")
    expect(shell.get_by_role("textbox")).to_be_focused()
    expect(shell.get_by_role("status")).to_have_text("Running")
    # Long, since the prompt holds the number of the project.
    run(shell, r"printf '\033[38;2;150;0;90mcafé %d\033[0m\n' $((6006*7))", "café 42042")
    expect(rows(shell).get_by_text("42042").last).to_have_css("color", "rgb(150, 0, 90)")
    height = rows(shell).locator("> div").count()
    run(shell, "echo rows=$(stty size)", f"rows={height} ")
    assert_accessible(page)

    wait_for(lambda: studio.get("ui-state").get("canvasOpenTerminalIds") == ["terminal-1"])
    page.reload()
    expect(rows(shell)).to_contain_text("café 42042")
    choose(shell, "Terminal actions", "Stop")
    expect(shell).to_contain_text("It was stopped.")
    choose(shell, "Terminal actions", "Rename…")
    page.keyboard.type("Tests\n")
    shell = column(page, "Tests")
    expect(node(page, "Tests")).to_contain_text("Stopped")
    assert len(sockets) == 2
    shell.get_by_role("button", name="Resume").click()
    expect(rows(shell)).not_to_contain_text("café 42042")
    run(shell, "echo again $((6*7))", "again 42")

    page.keyboard.press("Shift+Escape")
    page.keyboard.press("Enter")
    page.get_by_role("textbox", name="Message").fill("touch never")
    page.keyboard.press("Enter")
    expect(shell.get_by_role("listitem")).to_have_text(re.compile("You.*Waiting.*touch never"))
    expect(shell.get_by_role("button", name="Messages, 1 waiting")).to_be_visible()
    choose(page, "Actions for Tests", "Delete…")
    studio.button("Delete").click()
    expect(page.get_by_text("Run agents side by side")).to_be_visible()
    assert (studio.get("terminal-snapshots"), refused, len(sockets)) == ([], [], 3)


@pytest.mark.full
def test_the_graph_and_its_columns_by_keyboard_in_the_dark_and_when_narrow(studio, page):
    studio.user.post("deck/tentacles", json={"name": "Search"}).raise_for_status()
    studio.user.post("deck/tentacles/Search/todo", json={"text": "Rank by distance"}).raise_for_status()
    lead = new_shell(studio, "Lead", tentacleId="Search")
    new_shell(studio, "Helper", parentTerminalId=lead)
    new_shell(studio, "Loose")
    studio.open_shell(page="agents")
    expect(page.locator(".at-limb .at-node-main > strong")).to_have_text(["Search", "Lead", "Helper"])
    assert_accessible(page)
    node(page, "Search").press("ArrowDown")
    page.keyboard.press("Enter")
    first = column(page, "Lead")
    run(first, "echo sum $((6*7))", "sum 42")
    node(page, "Loose").click()
    before = first.bounding_box()["width"]
    page.get_by_role("separator", name="Width of Lead").press("ArrowLeft")
    wait_for(lambda: abs(studio.get("ui-state").get("terminalWidths", {}).get(lead, 0) - (before - 32)) <= 1)
    node(page, "Search").click()
    expect(page.get_by_role("article", name="Tentacle Search")).to_contain_text("Rank by distance")

    light = rows(first).evaluate("rows => getComputedStyle(rows).color")
    page.emulate_media(color_scheme="dark")
    expect(rows(first)).not_to_have_css("color", light)
    page.set_viewport_size({"width": 1024, "height": 700})
    assert_accessible(page)
    choose(page, "Actions for Search", "Update its context…")
    expect(page.get_by_role("region", name="The prompt")).to_contain_text("Search")
    assert_accessible(page)
    page.keyboard.press("Escape")

    page.set_viewport_size({"width": 380, "height": 700})
    studio.button("Back to the graph").click()
    node(page, "Lead").click()
    expect(page.locator(".at-slot")).to_have_count(1)
    assert_accessible(page)
    run(first, "echo bye $((1+2)); exit 3", "bye 3")
    expect(first).to_contain_text("It exited with code 3.")
    choose(page, "More actions", "Prune the ended…")
    studio.button("Prune").click()
    expect(page.locator("button.at-node-main > strong")).to_have_text(["Search", "Helper", "Loose"])


@pytest.mark.full
def test_a_paste_arrives_whole_a_flood_can_be_interrupted_and_old_questions_get_no_answer(studio, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    studio.open_shell(page="agents", terminal=new_shell(studio, "Shell"))
    shell, text = column(page, "Shell"), "naïve line\n" * 20_000
    run(shell, "stty -echo; echo go$((1+1)); cat > pasted.txt; stty echo", "go2")
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+v")
    page.keyboard.press("Control+d")
    wait_for(lambda: (studio.root / "pasted.txt").is_file() and studio.read("pasted.txt") == text)

    run(shell, "yes flood$((2+2))", "flood4")
    page.keyboard.press("Control+c")
    run(shell, "clear; echo calm$((2+3))", "calm5")
    rows(shell).get_by_text("calm5").dblclick(position={"x": 5, "y": 5}, force=True)
    page.keyboard.press("Control+c")
    assert page.evaluate("navigator.clipboard.readText()") == "calm5"

    run(shell, r"printf '\033[6n'; read -rsd R; echo asked$((3+3)); cat > typed.txt", "asked6")
    page.reload()
    expect(rows(shell)).to_contain_text("asked6")
    shell.get_by_role("textbox").press_sequentially("only this\n")
    assert wait_for(lambda: studio.read("typed.txt")) == "only this\n"


@pytest.mark.full
def test_deleting_a_terminal_names_the_work_in_its_worktree_first(studio, page):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "app.py"], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *command], cwd=studio.root, check=True)
    studio.open_shell(page="agents", terminal=new_shell(studio, "Risky", workspaceMode="worktree"))
    shell = column(page, "Risky")
    run(shell, "echo idea > notes.txt; echo saved$((1+1))", "saved2")
    choose(shell, "Terminal actions", "Delete…")
    studio.button("Delete").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was deleted")
    studio.button("Open the worktree").click()
    expect(page.get_by_role("dialog")).to_contain_text("notes.txt")
    page.keyboard.press("Escape")
    choose(shell, "Terminal actions", "Delete…")
    studio.button("Delete").click()
    studio.button("Delete anyway").click()
    expect(shell).to_be_hidden()
    assert studio.get("terminal-snapshots") == []


@pytest.mark.full
def test_after_jupyter_has_crashed_one_click_resumes_a_terminal(root, page):
    def open_page(server):
        page.goto(f"{server.url}__annotask/?page=agents&token={server.token}")

    with JupyterServer(root) as server, server.client(server.token) as user:
        user.post("terminals", json={"agentProvider": "shell", "name": "Work"}).raise_for_status()
        open_page(server)
        node(page, "Work").click()
        run(column(page, "Work"), "echo up$((1+1))", "up2")
        server.process.kill()
        expect(page.get_by_text("The connection is lost")).to_be_visible()
    with JupyterServer(root) as server:
        open_page(server)
        expect(node(page, "Work")).to_contain_text("Stale")
        expect(column(page, "Work")).to_contain_text("Jupyter has restarted")
        page.get_by_role("button", name="Resume Work").click()
        expect(rows(column(page, "Work"))).not_to_contain_text("Not running")
        run(column(page, "Work"), "echo back$((1+1))", "back2")


@pytest.mark.parametrize("over_comm", [False, pytest.param(True, marks=pytest.mark.full)])
def test_terminal_panel_is_a_live_terminal_in_a_notebook(studio, page, over_comm):
    source = f"import annotask_jupyter.widgets as w\nw.TerminalPanel(terminal={new_shell(studio, 'Work')!r})"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)], metadata=kernel)
    nbformat.write(notebook, studio.root / "work.ipynb")
    sockets = []
    page.on("websocket", lambda socket: "/terminals/" in socket.url and sockets.append(socket.url))
    if over_comm:
        page.route("**/extensions/annotask-jupyter/**", lambda route: route.abort())
    studio.open_lab("/work.ipynb")
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
    shell = column(page, "Work")
    shell.locator(".xterm").click()
    # The notebook would take these letters for its own commands.
    page.keyboard.type("echo add $((6*7)) bad\n")
    expect(rows(shell)).to_contain_text("add 42 bad")
    expect(page.locator(".jp-Cell")).to_have_count(1)
    page.keyboard.type("exit 3\n")
    expect(shell).to_contain_text("It exited with code 3.")
    shell.get_by_role("button", name="Resume").click()
    expect(rows(shell)).not_to_contain_text("add 42 bad")
    run(shell, "echo again $((6*7))", "again 42")
    assert bool(sockets) != over_comm
