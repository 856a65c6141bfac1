"""What the reviewer is asked and told when the browser cannot reach an app's own port."""

import pytest
from playwright.sync_api import expect

from tests.browser.mounts import close_ports
from tests.browser.shop import Shop
from tests.browser.studio import FIXED, HOME, TYPO, Studio, system_chromium
from tests.support.ports import free_port
from tests.support.server import JupyterServer

AGREE = "Trust and show the app"


def test_the_reviewer_is_asked_first_and_then_for_each_script(studio):
    close_ports(studio.page)
    shop = Shop(studio)
    shop.start(shop.other_port)
    studio.open_shell(app=shop.id, route="/shop/widgets")
    expect(studio.button(AGREE)).to_be_visible()
    assert shop.frame.url == "about:blank"
    studio.button(AGREE).click()
    shop.shows("/shop/widgets", "Widgets")

    held = studio.page.get_by_role("group", name="Held scripts").get_by_role("listitem")
    expect(held.locator("code")).to_have_text([f"{shop.other_host}/shop/{name}.js" for name in "ab"])
    assert shop.run("[window.a, window.b]") == [None, None]
    held.first.get_by_role("button", name="Allow").click()
    shop.frame.wait_for_function("window.a && document.readyState === 'complete'")
    assert shop.run("window.b") is None
    expect(held).to_have_count(1)

    shop.open("/shop/widgets", "Widgets")
    assert shop.run("[window.a, window.b]") == [True, None]
    studio.button("This app runs as you").click()
    studio.button("Stop trusting this app").click()
    expect(studio.button(AGREE)).to_be_visible()
    expect(shop.app.locator("h1")).to_have_count(0)


@pytest.mark.full
def test_another_program_on_the_port_is_not_taken_for_the_app(studio):
    answer = {"body": "another", "headers": {"Access-Control-Allow-Origin": "*"}}
    studio.page.route("**/__annotask_probe__", lambda route: route.fulfill(**answer))
    studio.open_shell(app=studio.start_app()["id"])
    expect(studio.button(AGREE)).to_be_visible()


@pytest.mark.full
def test_plain_http_on_another_host_is_explained(browser, root):
    options = {"executable_path": system_chromium()}
    remote = browser.browser_type.launch(args=["--host-resolver-rules=MAP hub.test 127.0.0.1"], **options)
    with JupyterServer(root, "--ServerApp.local_hostnames=hub.test") as server:
        studio = Studio(server, remote.new_page(), "trails")
        server.url = server.url.replace("127.0.0.1", "hub.test")
        studio.open_shell(app=studio.start_app()["id"])
        expect(studio.page.get_by_role("alert")).to_contain_text("Open Jupyter over https")
        expect(studio.button(AGREE)).to_have_count(0)
        remote.close()


@pytest.mark.full
def test_a_second_host_keeps_the_app_apart_and_needs_no_consent(page, root, monkeypatch):
    port = free_port()
    monkeypatch.setattr("tests.support.server.free_port", lambda: port)
    second = f"http://apps.team.localhost:{port}"
    options = (f"--Annotask.app_origin={second}", "--ServerApp.local_hostnames=hub.team.localhost")
    with JupyterServer(root, *options) as server:
        server.url = server.url.replace("127.0.0.1", "hub.team.localhost")
        shop = Shop(Studio(server, page, "trails"))
        shop.start(shop.other_port)
        shop.open("/shop/widgets", "Widgets")
        assert shop.run("[origin, window.a, window.b]") == [second, True, True]
        shop.click("Order")
        shop.shows("/shop/item/done")
        expect(shop.app.locator("#said")).to_contain_text("-0-fast")
        assert shop.run("document.cookie = 'mine=1', document.cookie.includes('mine=1')")
        task = shop.studio.pin(shop.app.locator("h1"), "Larger")
        assert (task["route"], bool(task["screenshot"])) == ("/shop/item/done", True)

        reads = f"fetch('{server.url}api/contents', {{credentials: 'include'}}).then(() => true, () => false)"
        assert shop.run(reads) is False
        page.goto(f"{second}/user/a/login")
        expect(page.locator("h1")).to_have_text("This host only shows apps")
        assert shop.strays() == []

        close_ports(page)
        server.url = server.url.replace("hub.team.localhost", "127.0.0.1")
        shop.studio.open_shell(app=shop.id)
        expect(page.get_by_role("alert")).to_contain_text("must be on Jupyter's domain")


@pytest.mark.full
def test_the_whole_loop_and_a_restart_under_the_prefix(studio):
    close_ports(studio.page)
    studio.open_shell(app=studio.start_app()["id"])
    studio.button(AGREE).click()
    studio.await_app()
    task = studio.pin(studio.app.locator("h1"), "Typo")
    assert (task["file"], task["route"]) == (HOME, "/")
    studio.do(task, (HOME, TYPO, FIXED))
    expect(studio.app.locator("h1")).to_have_text(FIXED)
    studio.row("Typo").click()
    studio.assert_only_the_target_differs(task)

    studio.app.locator("h1").evaluate("(title) => { document.cookie = 'kept=1'; title.remove() }")
    studio.button("Restart").click()
    studio.await_app()
    assert studio.app.locator("h1").evaluate("() => document.cookie") == "kept=1"
