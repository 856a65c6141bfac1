"""Steering a swarm from the Deck page."""

from contextlib import closing
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.swarms.hive import Hive, serve

TODOS = (
    "Cache the trail list for a minute",
    "Sign requests to the weather service, and retry those that time out",
    "Add a `limit` to the search route",
    "Log slow queries",
    "Remove the old export",
    "Not this one",
)


@pytest.mark.full
def test_each_state_is_shown_with_its_way_on(page, tmp_path):
    with serve(tmp_path) as server, closing(Hive(server, *TODOS)) as hive:
        query = urlencode({"project": hive.name, "token": server.token, "page": "deck"})
        page.goto(f"{server.url}__annotask/?{query}")
        page.locator(".at-tentacle-card").click()
        swarm = page.get_by_role("region", name="Swarm")
        status = swarm.get_by_role("status")
        swarm.get_by_role("button", name="Start a swarm").click()
        dialog = page.get_by_role("dialog")
        dialog.get_by_role("checkbox", name="Not this one").uncheck()
        dialog.get_by_label("At once").select_option("2")
        assert_accessible(page)
        dialog.get_by_role("button", name="Start on 5 todos").click()
        expect(status).to_have_text("2 working, 3 queued")
        done, blocked, silent, *_ = hive.workers
        hive.player(done).report(cache="on\n")
        hive.player(blocked).report("BLOCKED: There is no key for the <b>weather</b> service.")
        hive.player(silent).hook("stop")
        expect(status).to_have_text("1 to review, 1 blocked, 1 waiting for you, 1 working, 1 queued")
        expect(swarm).to_contain_text("no key for the <b>weather</b> service")
        for scheme, width in (("dark", 420), ("light", 1024)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 900})
            assert_accessible(page)

        swarm.get_by_role("button", name="Stop all").click()
        expect(status).to_have_text("1 to review, 1 blocked, 3 paused")
        swarm.get_by_role("button", name="Resume", exact=True).click()
        hive.player(silent).hook("stop")
        swarm.get_by_role("button", name="Send to review as it is").click()
        expect(status).to_have_text("2 to review, 1 blocked, 2 working")

        swarm.get_by_role("button", name="Answer").click()
        card = page.get_by_role("article", name="Task")
        card.get_by_role("button", name="Send back").click()
        page.keyboard.type("The key is in the vault\n")
        expect(page.get_by_text("Sent back to the agent.")).to_be_visible()
        page.get_by_role("navigation").get_by_text("Deck", exact=True).click()
        page.locator(".at-todo", has_text="Sign requests").get_by_title("Open its task").click()
        expect(card).to_contain_text("-swarm-1: queued")
        expect(card).to_contain_text("The key is in the vault")
        expect(card.get_by_role("button", name="Run", exact=True)).to_be_hidden()
        card.get_by_role("button", name="Show its terminal").click()
        expect(page.locator(".xterm")).to_be_visible()
