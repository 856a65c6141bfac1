"""A swarm of the real Claude Code, started and reviewed in the browser."""

import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.support.projects import Desk
from tests.support.server import wait_for
from tests.terminals.agents import agent_server

TODOS = {
    "Name the shop": ('TITLE = "Old"', 'TITLE = "Trails"'),
    "Price in euros": ('CURRENCY = "USD"', 'CURRENCY = "EUR"'),
    "Show twenty a page": ("PAGE = 10", "PAGE = 20"),
}
FEEDBACK = "Make it twenty-five"
# Each worker is a CLI that has to start, and three do so at once.
WORK_MS = 120_000


def source(*lines):
    return "\n\n\n".join(lines) + "\n"


def as_workers(crew):
    """The model's part. Requests of different workers come in any order, so each says where it stands."""

    def step(request):
        todo = re.search(r"<todo>\s*(.*?)\s*</todo>", request.text)[1]
        terminals = crew.server.client(crew.server.token, project=crew.name).get("terminal-snapshots").json()
        file = next(f"{one['folder']}/app.py" for one in terminals if one["tentacleName"] == todo)
        done = crew.asks.ours("annotask_send_to_channel", to="shop-swarm-parent", content=f"DONE: {todo}.")
        steps = [crew.asks.read(file), crew.asks.replace_line(file, *TODOS[todo]), done]
        if FEEDBACK in request.text:
            steps += [crew.asks.read(file), crew.asks.replace_line(file, "PAGE = 20", "PAGE = 25"), done]
        return [*steps, "Reported."][len(request.results)]

    return step


@pytest.fixture
def crew():
    with agent_server() as served, served.project() as opened:
        # As for a real user, Claude Code has been told to trust the project, but not its worktrees.
        known = json.loads((served.sandbox.home / ".claude.json").read_text())
        known["projects"] = {str(opened.root): known["projects"][str(opened.root)]}
        served.sandbox.configure(".claude.json", json.dumps(known))
        opened.model.otherwise = as_workers(opened)
        yield opened


@pytest.fixture
def shop(crew, monkeypatch):
    """A repository with a bare remote, and a tentacle with three todos."""
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(crew.sandbox.base / "data"))
    desk = Desk(crew.root)
    desk.write("app.py", source(*(old for old, _ in TODOS.values())))
    desk.commit_all()
    desk.git("clone", "--bare", ".", "../remote.git")
    desk.git("remote", "add", "origin", "../remote.git")
    desk.git("push", "--set-upstream", "origin", "main")
    desk.user("deck.create", name="shop", description="The shop's pages.")
    for text in TODOS:
        desk.user("deck.addTodo", tentacle_id="shop", text=text)
    yield desk
    desk.close()


def open_deck(page, crew):
    query = urlencode({"project": crew.name, "token": crew.server.token, "page": "deck"})
    page.goto(f"{crew.server.url}__annotask/?{query}")
    return page.get_by_role("region", name="Swarm")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def start(page, swarm):
    button(swarm, "Start a swarm").click()
    button(page, "Start on 3 todos").click()
    expect(swarm.get_by_role("status")).to_have_text("3 to review", timeout=WORK_MS)


def review(page, swarm, todo):
    button(swarm.get_by_role("listitem").filter(has_text=todo), "Review").click()
    card = page.get_by_role("article", name="Task")
    expect(card).to_contain_text(f"{todo}.")
    return card


def back_to_deck(page):
    page.get_by_role("navigation").get_by_text("Deck", exact=True).click()


def test_three_workers_end_in_three_accepted_reviews_and_three_ticks(page, crew, shop):
    before, swarm = shop.read("app.py"), open_deck(page, crew)
    start(page, swarm)
    assert_accessible(page)
    assert shop.read("app.py") == before
    page.get_by_role("navigation").get_by_text("Agents", exact=True).click()
    expect(page.locator(".at-graph [data-kind=ended]", has_text="To review")).to_have_count(3)
    back_to_deck(page)
    for todo, (_, new) in TODOS.items():
        card = review(page, swarm, todo)
        expect(card).to_contain_text(new)
        button(card, "Accept").click()
        wait_for(lambda new=new: new in shop.read("app.py"), "the change to land")
        back_to_deck(page)
        expect(page.get_by_role("checkbox", name=todo)).to_be_checked()
    expect(swarm.get_by_role("status")).to_have_text("3 accepted")
    assert shop.read("app.py") == source(*(new for _, new in TODOS.values()))
    assert shop.read(".annotask/tentacles/shop/todo.md").count("- [x] ") == 3
    wait_for(lambda: shop.git("branch", "--format=%(refname:short)") == "main\n", "the worktrees to go")
    assert shop.git("ls-remote", "--heads", "origin").split()[1:] == ["refs/heads/main"]


@pytest.mark.full
def test_a_denial_reaches_the_workers_own_conversation(page, crew, shop):
    swarm, todo = open_deck(page, crew), "Show twenty a page"
    button(page.locator(".at-todo", has_text=todo), "Give it to an agent").click()
    assert_accessible(page)
    button(page, "Start").click()
    expect(swarm.get_by_role("status")).to_have_text("1 to review", timeout=WORK_MS)
    card = review(page, swarm, todo)
    button(card, "Deny").click()
    expect(card).to_contain_text("Its worker goes on with your feedback.")
    page.keyboard.type(f"{FEEDBACK}\n")
    expect(card).to_contain_text("Worker shop-todo-2")
    expect(button(card, "Accept")).to_be_enabled(timeout=WORK_MS)
    expect(card).to_contain_text("PAGE = 25")
    resumed = next(request for request in crew.model.requests if FEEDBACK in request.text)
    assert len(resumed.results) == 3
