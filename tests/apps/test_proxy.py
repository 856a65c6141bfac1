import asyncio
import html
import json
import os
import signal
from functools import partial

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from annotask_jupyter.server.proxy.injection import inject
from annotask_jupyter.server.proxy.policy import BridgeSource
from tests.apps.driver import ECHO, SHELL
from tests.apps.visitors import own_cookie, reply, talk, under_prefix
from tests.support.ports import free_port
from tests.support.server import wait_for

BRIDGE = f'<script src="/__annotask_bridge__/bridge.js" data-shell-origin="{SHELL}"></script>'
HTML = ["Content-Type", "text/html"]


@pytest.fixture
def browser(apps, app):
    return apps.browser(app)


@pytest.fixture(params=["port", "prefix"])
def visit(request, apps):
    return apps.browser if request.param == "port" else partial(under_prefix, apps)


@pytest.fixture
def on_either(visit, app):
    return visit(app)


def test_a_ticket_admits_one_browser_once(apps, app):
    first, second = apps.stranger(app), apps.stranger(app)
    for path in ("/", "/__annotask_bridge__/bridge.js"):
        assert first.get(path).status_code == 403
    path = apps.ticket(app, route="/a b/é?x=1#top").json()["path"]
    answer = first.get(path)
    assert answer.headers["Location"] == f"{first.base_url}/a%20b/%C3%A9?x=1#top"
    assert answer.headers["Set-Cookie"].endswith("; Path=/; HttpOnly; SameSite=Strict")
    assert [second.get(path).status_code, second.get("/").status_code] == [403, 403]

    apps.browser(app)
    assert first.get("/").status_code == 200


def test_one_apps_cookie_does_not_open_another(apps, browser):
    other = apps.start(["true"], until="failed")
    [value] = browser.cookies.values()
    headers = {"Cookie": f"annotask-app-{other['proxyPort']}={value}"}
    assert apps.stranger(other).get("/", headers=headers).status_code == 403


@pytest.mark.parametrize("route", ["//example.invalid", "http://example.invalid", "/\\x", "/\r\nA: b"])
def test_a_ticket_leads_only_into_the_app(apps, app, route):
    client = apps.stranger(app)
    answer = client.get(apps.ticket(app, route=route).json()["path"])
    assert answer.headers["Location"].startswith(f"{client.base_url}/")


@pytest.mark.parametrize("origin", ["https://hub.invalid", 'http://localhost:1/"><b>', "http://[", "null"])
def test_a_ticket_is_only_for_a_shell_on_loopback(apps, app, origin):
    assert apps.ticket(app, origin).json()["error"]["message"].startswith("origin: ")


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {"Host": "example.invalid:{port}"}, 403),
        ("GET", {"Host": "localhost:{port}"}, 200),
        ("GET", {"Origin": "http://127.0.0.1:1"}, 403),
        ("POST", {"Origin": "http://127.0.0.1:1"}, 403),
        ("POST", {"Origin": "http://127.0.0.1:{port}"}, 200),
        ("POST", {"Origin": "null", "Sec-Fetch-Site": "same-site"}, 403),
        ("POST", {"Origin": "null", "Sec-Fetch-Site": "same-origin"}, 200),
        ("DELETE", {"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_host_and_origin_are_checked(app, browser, method, headers, status):
    headers = {name: value.format(port=app["proxyPort"]) for name, value in headers.items()}
    assert browser.request(method, "/", headers=headers).status_code == status


def test_no_credential_reaches_the_app(apps, browser):
    token, key = apps.server.token, apps.server.agent_key()
    jupyter = 'username-127-0-0-1-8888="2|1:0|abc"; _xsrf=2|xs; jupyterhub-user-a=b; annotask-app-1=c'
    headers = {
        "Cookie": f'{jupyter}; {own_cookie(browser)}; cart={{"a": 1}}',
        "Authorization": f"token {token}",
        "X-Api-Key": key,
        "X-XSRFToken": "2|xs",
        "Referer": f"{SHELL}/lab?token={token}",
    }
    seen = browser.get(f"/page?a=1&token={token}", headers=headers).json()
    assert (seen["target"], seen["headers"]["cookie"]) == ("/page?a=1", 'cart={"a": 1}')
    assert not {"authorization", "x-api-key", "x-xsrftoken", "referer"} & seen["headers"].keys()


def test_the_apps_own_request_arrives_as_it_was_sent(on_either):
    target = "/a%2Fb//c%20d?token=mine&x=%2F&&y"
    seen = on_either.put(target, content=b"x" * 20_000_000, headers={"X-Mine": "é".encode()}).json()
    assert (seen["method"], seen["target"], seen["size"]) == ("PUT", target, 20_000_000)
    assert seen["headers"]["x-mine"] == "é"
    assert seen["headers"]["content-length"] == "20000000"
    assert on_either.post("/", content=iter([b"ab", b"c"])).json()["size"] == 3


def test_the_apps_own_authorization_arrives(browser):
    seen = browser.get("/", headers={"Authorization": "Bearer mine"}).json()
    assert seen["headers"]["authorization"] == "Bearer mine"


def test_an_answer_before_the_upload_has_ended_is_shown(on_either):
    assert on_either.request("GET", "/reply?status=413", content=b"x" * 20_000_000).status_code == 413


def test_an_app_that_restarts_on_another_port_is_reconnected(apps, visit):
    app = apps.start(["sh", "-c", 'while true; do "$0" "$1" 127.0.0.1; done', *ECHO])
    browser = visit(app)
    first = browser.get("/").json()["pid"]
    os.kill(first, signal.SIGKILL)
    answer = wait_for(lambda: (answer := browser.get("/")).status_code != 503 and answer)
    assert answer.json()["pid"] != first
    apps.stop(app)


def test_an_app_that_listens_only_on_ipv6_is_reached(apps, visit):
    app = apps.start([*ECHO, "::1"])
    browser = visit(app)
    assert browser.get("/a").json()["target"] == "/a"
    with talk(browser) as peer:
        assert peer.recv(60) == ""
    apps.stop(app)


def test_a_request_cannot_choose_another_port(on_either):
    other = f"127.0.0.1:{free_port()}"
    prefix = on_either.base_url.raw_path.decode().removesuffix("/")
    for target in (f"//{other}/", f"/@{other}/", f"/http://{other}/", "/../../../api/me"):
        assert on_either.get("", extensions={"target": (prefix + target).encode()}).json()["target"] == target


def test_cookies_that_would_replace_jupyters_are_renamed_both_ways(browser):
    cookies = ["_xsrf=app", "username-localhost-8888=app", "session=1"]
    reply(browser, *(["Set-Cookie", f"{cookie}; Path=/"] for cookie in cookies))
    assert not {"_xsrf", "username-localhost-8888"} & set(browser.cookies)
    assert sorted(browser.get("/").json()["headers"]["cookie"].split("; ")) == sorted(cookies)


def test_redirects_to_the_apps_own_port_stay_in_the_proxy(app, browser):
    def location(given):
        return reply(browser, ["Location", given], status=302).headers["Location"]

    assert location(f"http://localhost:{app['port']}/next?a=1") == f"{browser.base_url}/next?a=1"
    for untouched in ("/next", "https://example.invalid/", "http://localhost:1/"):
        assert location(untouched) == untouched


PAGES = [
    ("<!doctype html>\n<html lang='a>b'>\n<HEAD id=x>", "<title>é</title>"),
    ("\ufeff<!-- <head> --><!DOCTYPE html>\r\n", "<header>no head</header>"),
    ("", "<h1>a fragment</h1>"),
    ("", "plain"),
]


@pytest.mark.parametrize(("before", "after"), PAGES)
@pytest.mark.parametrize("headers", [[HTML], [HTML, ["Content-Encoding", "gzip"]]])
def test_the_bridge_comes_first_in_a_page(browser, headers, before, after):
    assert reply(browser, *headers, body=before + after).content.decode() == before + BRIDGE + after


@pytest.mark.parametrize(("before", "after"), PAGES)
def test_the_bridges_place_does_not_depend_on_how_the_page_is_split(before, after):
    async def bytewise():
        for byte in (before + after).encode():
            yield bytes([byte])

    async def collect():
        return b"".join([chunk async for chunk in inject(bytewise(), BRIDGE, BridgeSource("", "nonce"), "")])

    assert asyncio.run(collect()).decode() == before + BRIDGE + after


def test_only_documents_get_the_bridge(browser):
    fetched = reply(browser, HTML, body="<li>", headers={"Sec-Fetch-Mode": "cors"})
    saved = reply(browser, HTML, ["Content-Disposition", "attachment"], body="<li>")
    other = reply(browser, ["Content-Type", "text/plain"], body="<li>")
    assert [fetched.text, saved.text, other.text] == ["<li>"] * 3
    assert browser.head("/reply", params={"headers": json.dumps([HTML]), "body": "<p>"}).status_code == 200


def test_only_the_bridges_files_are_served(browser):
    assert "javascript" in browser.get("/__annotask_bridge__/bridge.js").headers["Content-Type"]
    for name in ("shell.js", "bridge-missing.js", "bridge%2F..%2F..%2F__init__.py"):
        assert browser.get(f"/__annotask_bridge__/{name}").status_code == 404


def test_the_shell_may_frame_the_app_and_the_bridge_may_run(browser):
    policy = "default-src 'none'; script-src 'unsafe-inline'; frame-ancestors 'none'"
    page = reply(browser, HTML, ["X-Frame-Options", "DENY"], ["Content-Security-Policy", policy], body="<p>")
    adjusted, framing = page.headers.get_list("Content-Security-Policy")
    assert "X-Frame-Options" not in page.headers
    assert framing == f"frame-ancestors 'self' {SHELL}"
    assert sorted(adjusted.split("; ")) == [
        "connect-src 'self' data: blob:",
        "default-src 'none'",
        "font-src 'self' data:",
        "img-src 'self' data: blob:",
        f"script-src 'unsafe-inline' {browser.base_url}/__annotask_bridge__/",
        "style-src 'unsafe-inline'",
    ]


def test_a_strict_dynamic_policy_admits_the_bridge_by_nonce(browser):
    page = reply(browser, HTML, ["Content-Security-Policy", "script-src 'strict-dynamic'"], body="<p>")
    nonce = page.text.split('nonce="')[1].split('"')[0]
    assert f"script-src 'strict-dynamic' 'nonce-{nonce}'" in page.headers["Content-Security-Policy"]


def test_a_policy_in_a_meta_tag_is_adjusted_too(browser):
    meta = """<meta http-equiv="Content-Security-Policy" content="default-src 'strict-dynamic'">"""
    page = html.unescape(reply(browser, HTML, body=meta).text)
    nonce = page.split('nonce="')[1].split('"')[0]
    assert f"script-src 'strict-dynamic' 'nonce-{nonce}'" in page


@pytest.mark.parametrize(("kind", "expected"), [("text/css", "no-store"), ("image/png", "no-cache")])
def test_the_browser_may_not_keep_an_edited_file(browser, kind, expected):
    answer = reply(browser, ["Content-Type", kind], ["ETag", '"1"'], ["Cache-Control", "max-age=999"])
    assert answer.headers["Cache-Control"] == expected


@pytest.mark.parametrize("kind", ["text/plain", "text/event-stream", "text/html"])
def test_each_part_of_a_stream_arrives_before_the_next_is_made(on_either, kind):
    parts = ["one", "two", "three"]
    with on_either.stream("GET", "/stream", params={"type": kind, "part": parts}) as response:
        chunks = response.iter_text()
        for part in parts:
            assert next(chunks).rpartition("</script>")[2] == part
            on_either.get("/release")
        assert list(chunks) == []


def test_an_answer_that_breaks_off_does_not_look_whole(on_either):
    on_either.get("/release")
    with pytest.raises(httpx.TransportError):
        on_either.get("/stream", params={"type": "text/plain", "part": "half", "cut": 1})


def test_websockets_carry_protocols_messages_and_close_codes(on_either):
    reply(on_either, ["Set-Cookie", "mine=1; Path=/"])
    with talk(on_either) as peer:
        assert (peer.subprotocol, peer.recv(60)) == ("hmr", "mine=1")
        for message in ("é", b"\0" * 5_000_000):
            peer.send(message)
            assert peer.recv(60) == message
        peer.send("bye")
        with pytest.raises(ConnectionClosed) as closed:
            peer.recv(60)
        assert (closed.value.rcvd.code, closed.value.rcvd.reason) == (4001, "done")
    for wrong in ({"origin": SHELL}, {"cookies": ""}):
        with pytest.raises(InvalidStatus, match="403"), talk(on_either, **wrong):
            pass


def test_an_app_that_is_started_again_has_the_same_origin_and_a_twin_has_another(apps):
    command = [*ECHO[:1], "-c", "import time; time.sleep(60)"]
    first, twin = (apps.start(command, until="starting") for _ in range(2))
    apps.stop(first)
    again = apps.start(command, until="starting")
    assert again["proxyPort"] == first["proxyPort"] != twin["proxyPort"]
    apps.stop(twin)
    apps.stop(again)
