import pytest
from playwright.sync_api import expect

from tests.browser.designing import assert_accessible
from tests.support.server import JupyterServer
from tests.support.x import TOKEN, post, stand_in


def test_the_monitor_is_set_up_and_keeps_its_posts_when_x_fails(page, root, monkeypatch):
    with stand_in() as x:
        monkeypatch.setenv("OCTOGENT_X_API_BASE_URL", x.url)
        x.posts = [post(1), post(2, "&lt;b&gt;Bold&lt;/b&gt;")]
        with JupyterServer(root) as server:
            page.goto(f"{server.url}__annotask/?page=monitor&token={server.token}")
            page.get_by_role("button", name="Set up the monitor").click()
            page.get_by_label("Bearer token").fill(TOKEN)
            page.get_by_label("Search terms").fill("jupyter")
            page.get_by_role("button", name="Save", exact=True).click()
            texts = page.locator(".at-monitor-posts p")
            expect(texts).to_have_text(["<b>Bold</b>", "On jupyter"])
            x.failure = (503, {}, {})
            expect(page.locator(".at-monitor-toolbar [aria-busy=true]")).to_have_count(0)
            page.get_by_role("button", name="Refresh").click()
            expect(page.get_by_role("alert")).to_contain_text("X is having trouble")
            expect(texts).to_have_count(2)
            assert_accessible(page)


@pytest.mark.full
def test_a_ticker_with_no_room_pays_for_no_search(page, root, monkeypatch):
    config = {"queryTerms": ["jupyter"], "credentials": {"bearerToken": TOKEN}, "validateCredentials": False}
    with stand_in() as x:
        monkeypatch.setenv("OCTOGENT_X_API_BASE_URL", x.url)
        x.posts = [post(1)]
        with JupyterServer(root) as server:
            server.user.patch("monitor/config", json=config).raise_for_status()
            page.set_viewport_size({"width": 380, "height": 700})
            page.goto(f"{server.url}__annotask/?page=prompts&token={server.token}")
            page.wait_for_load_state("networkidle")
            expect(page.locator(".at-ticker")).to_be_attached()
            assert x.searches == []
            page.set_viewport_size({"width": 1024, "height": 700})
            page.reload()
            expect(page.get_by_role("group", name="Posts on X").get_by_text("On jupyter")).to_be_visible()
