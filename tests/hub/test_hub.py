"""JupyterHub with two users, who log in through its form and use cookies from then on."""

import asyncio
import copy
import itertools
import json
import re
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import httpx
import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.analyst import Analyst
from tests.browser.conftest import PATIENCE_MS
from tests.browser.studio import FIXED, HOME, TYPO, Studio
from tests.cli.program import ANNOTASK
from tests.hub.hub import GUEST, OWNER
from tests.support.notebooks import NB
from tests.support.server import failure

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]
_numbers = itertools.count(1)
BY_OWNER, BY_GUEST = ({"role": "user", "name": name} for name in (OWNER, GUEST))


@pytest.fixture
def studio(hub, page):
    hub.log_in(page, OWNER)
    with closing(Studio(hub.owner, page, f"café trails {next(_numbers)}")) as opened:
        yield opened


@pytest.fixture
def analyst(hub, page):
    hub.log_in(page, OWNER)
    with closing(Analyst(hub.owner, page, f"café sales {next(_numbers)}")) as opened:
        yield opened


@pytest.fixture
def guests_page(hub, browser):
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        hub.log_in(page := context.new_page(), GUEST)
        yield page


def socket_to(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    return connect(url.replace("http", "ws", 1), additional_headers=headers, proxy=None)


@contextmanager
def terminal(studio, *command):
    """Types a command in one of Jupyter's terminals. Gives a way to wait for its output."""
    server, shown = studio.server, []
    terminals = f"{server.url}api/terminals"
    name = server.user.post(terminals, json={"cwd": str(studio.root)}).raise_for_status().json()["name"]

    def await_output(pattern):
        while not (found := re.search(pattern, "".join(shown))):
            kind, *data = json.loads(socket.recv(timeout=PATIENCE_MS / 1000))
            shown.extend(data if kind == "stdout" else [])
        return found

    with socket_to(f"{server.url}terminals/websocket/{name}", server.api_token) as socket:
        socket.send(json.dumps(["stdin", f"{shlex.join(command)}\r"]))
        try:
            yield await_output
        finally:
            server.user.delete(f"{terminals}/{name}")


def allow_the_app(page):
    page.get_by_role("button", name="Trust and show the app").click()


def decisions(studio, task):
    stored = studio.user.get(f"tasks/{task['id']}", params={"project": studio.name, "archived": 1}).json()
    return [(decision["action"], decision["by"]) for decision in stored["decisions"]]


def test_the_loop_for_an_app_started_in_a_terminal(hub, studio, page):
    studio.open_lab()
    expect(page.locator("#annotask-side h2")).to_have_text(studio.name)
    with terminal(studio, ANNOTASK, "run", "--", sys.executable, "app.py") as await_output:
        address = await_output(r"Review it at (\S+?)[\x1b\r]")[1]
        assert address.startswith(f"{hub.owner.url}__annotask/?app=")
        page.goto(address)
        allow_the_app(page)
        studio.await_app()
        assert studio.app.locator("h1").evaluate("() => location.origin") == hub.owner.origin
        task = studio.pin(studio.app.locator("h1"), "Fix the typo")
        assert (task["file"], task["line"], task["createdBy"]) == (HOME, 7, BY_OWNER)

        studio.do(task, (HOME, TYPO, FIXED))
        expect(studio.row("Fix the typo")).to_contain_text("To review")
        studio.row("Fix the typo").click()
        studio.assert_only_the_target_differs(task)
        page.keyboard.press("u")
        studio.button("Undo 1 file").click()
        studio.button("Redo").click()
        expect(page.get_by_role("region", name="Decisions")).to_contain_text(f"{OWNER} redid changes")
        studio.button("Accept").click()
        expect(page.get_by_text("No open tasks")).to_be_visible()
    assert FIXED in studio.read(HOME)
    assert decisions(studio, task) == [(action, BY_OWNER) for action in ("undone", "redone", "accepted")]


FORM_APP = """
from flask import Flask, request
app = Flask(__name__)
@app.route("/", methods=["GET", "POST"])
def home():
    if request.method == "POST":
        return f"<h1>Hello {request.form['who']}</h1><pre>{list(request.headers)}</pre>"
    return '<h1>Sign</h1><form method="post" action="/"><input name="who"><button>Send</button></form>'
app.run(port=0)
"""


def test_a_form_and_an_mcp_call_work_on_a_cookie_with_xsrf_on(hub, studio, page):
    (studio.root / "app.py").write_text(FORM_APP)
    studio.open_shell(app=studio.start_app()["id"])
    allow_the_app(page)
    studio.await_app()
    studio.app.get_by_role("textbox").fill("team")
    studio.app.get_by_role("button").click()
    expect(studio.app.locator("h1")).to_have_text("Hello team")
    received = studio.app.locator("pre").inner_text()
    assert [cookie["name"] for cookie in page.context.cookies() if cookie["value"] in received] == []

    call_mcp = """async (xsrf) => {
      const headers = {'Content-Type': 'application/json', Accept: 'application/json', 'X-XSRFToken': xsrf};
      const body = JSON.stringify({jsonrpc: '2.0', id: 1, method: 'tools/list'});
      const reply = await fetch('mcp', {method: 'POST', headers, body});
      return [reply.status, (await reply.text()).includes('annotask_get_tasks')];
    }"""
    [xsrf] = [cookie["value"] for cookie in page.context.cookies(page.url) if cookie["name"] == "_xsrf"]
    assert [page.evaluate(call_mcp, token) for token in (xsrf, "")] == [[200, True], [403, False]]


def test_the_loop_for_a_notebook_with_a_workbench_in_it(analyst, page):
    workbench = "from annotask_jupyter import Workbench\nwb = Workbench()\nwb.tasks.create('From Python')\nwb"
    analyst.write("total = 1 + 1", "total", workbench)
    analyst.open()
    analyst.run_all()
    widget_row = analyst.output(2).locator(".at-row", has_text="From Python")
    expect(widget_row).to_be_visible()
    # A guest's kernel has the same token as the owner's.
    assert analyst.user.get("tasks").json()["tasks"][0]["createdBy"] == {"role": "user"}
    task = analyst.pin(analyst.output(1), "It should be 3")
    assert (task["file"], task["cell"]["id"], task["createdBy"]) == (NB, "b", BY_OWNER)
    analyst.allow_runs()

    analyst.tool("update_task", task_id=task["id"], status="in_progress")
    analyst.edit_cell("a", "total = 1 + 2")
    assert analyst.tool("run_cells", path=NB, cell_ids=["a", "b"])["kernel"] == "own"
    analyst.tool("update_task", task_id=task["id"], status="review", resolution="Added one.")
    expect(analyst.output(1)).to_have_text("3")
    expect(analyst.output(2).locator(".at-row", has_text="It should be 3")).to_contain_text("To review")
    analyst.cells.nth(1).locator(".at-nb-mark").click()
    expect(analyst.panel).to_contain_text("Added one.")
    analyst.panel.get_by_role("button", name="Accept", exact=True).click()
    expect(page.locator(".at-nb-mark")).to_have_count(0)
    assert decisions(analyst, task) == [("accepted", BY_OWNER)]


def test_an_agent_on_the_server_uses_stdio_or_server_json(hub, studio):
    task = studio.create("Fix the typo")
    record = json.loads(studio.read(".annotask/server.json"))
    assert urlsplit(record["url"]).port != urlsplit(hub.url).port
    key = {"Authorization": f"Bearer {record['token']}"}
    assert (
        httpx.get(f"{record['url']}/__annotask/api/tasks", headers=key, trust_env=False).json()["total"] == 1
    )

    async def claim():
        program = StdioServerParameters(
            command=ANNOTASK, args=["mcp"], cwd=studio.root, env=hub.environment(OWNER)
        )
        async with Client(program) as client:
            await client.call_tool("annotask_update_task", {"task_id": task["id"], "status": "in_progress"})

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, claim()).result()
    assert studio.get(f"tasks/{task['id']}")["status"] == "in_progress"


def test_one_user_reaches_nothing_of_the_others(hub, studio, page, guests_page):
    studio.create("Private")
    studio.open_shell(app=(app := studio.start_app())["id"])
    allow_the_app(page)
    studio.await_app()
    ticket = studio.user.post(
        f"apps/{app['id']}/ticket", json={"origin": hub.owner.origin, "mount": "prefix"}
    ).json()
    frame = f"{hub.owner.origin}{ticket['prefix'].rstrip('/')}/"
    assert TYPO in page.evaluate("async (url) => (await fetch(url)).text()", frame)
    hub.guest.user.post("tasks", json={"type": "annotation", "description": "The guest's"}).raise_for_status()

    for token in (hub.guest.api_token, hub.guest.agent_key()):
        with hub.owner.client(token, project=studio.name) as guest:
            for path in ("tasks", "apps", "projects", f"apps/{app['id']}/log", "../mcp"):
                assert failure(guest.get(path))[:2] == (403, "unauthorized")
            assert not guest.get(frame).is_success
            assert not guest.get(f"{hub.owner.url}files/{studio.name}/.annotask/server.json").is_success
        with pytest.raises(InvalidStatus, match="403"):
            socket_to(f"{hub.owner.url}__annotask/ws", token)
    for address in (page.url, frame):
        assert guests_page.goto(address).status == 403

    assert failure(hub.guest.user.get("tasks", params={"project": str(studio.root)}))[0] == 403
    assert [project["name"] for project in hub.guest.user.get("projects").json()["projects"]] == [GUEST]
    with hub.guest.client(hub.owner.agent_key(studio.name)) as strayed:
        assert failure(strayed.get("tasks"))[:2] == (403, "unauthorized")


def test_a_guest_with_a_share_reviews_under_their_own_name(hub, studio, page, guests_page):
    studio.open_shell(app=studio.start_app()["id"])
    allow_the_app(page)
    studio.await_app()
    task = studio.pin(studio.app.locator("h1"), "Fix the typo")
    studio.do(task, (HOME, TYPO, FIXED))
    hub.share("POST")
    try:
        guests_page.goto(f"{page.url}&task={task['id']}")
        guests_page.get_by_role("button", name="Authorize").click()
        guest = copy.copy(studio)
        guest.page = guests_page
        expect(guests_page.locator(".at-facts")).to_contain_text(f"by {OWNER}")
        # The owner's consent is not the guest's: the app would act with the guest's login.
        allow_the_app(guests_page)
        guest.assert_only_the_target_differs(task)
        guests_page.get_by_role("textbox", name="Reply").fill("Keep the wording")
        guests_page.keyboard.press("Enter")
        guest.button("Deny").click()
        guests_page.keyboard.type("Add a full stop")
        guests_page.keyboard.press("Enter")

        studio.row("Fix the typo").click()
        expect(page.get_by_role("group", name=f"Feedback from {GUEST}")).to_contain_text("Add a full stop")
        expect(page.locator(".at-message strong")).to_have_text([GUEST])
        assert studio.tool("get_tasks")["tasks"][0]["denied_by"] == GUEST
        studio.do(task, (HOME, FIXED, f"{FIXED}."))
        guest.button("Accept").click()
        expect(guests_page.get_by_text("No open tasks")).to_be_visible()
    finally:
        hub.share("PATCH")
    assert decisions(studio, task) == [("denied", BY_GUEST), ("accepted", BY_GUEST)]
