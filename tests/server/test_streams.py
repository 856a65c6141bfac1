"""The WebSocket and server-sent events."""

import json
import subprocess
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.server import wait_for


@contextmanager
def socket(site, query="", headers=None, **options):
    url = f"ws{site.server.url[4:]}__annotask/ws?project={quote(site.name)}&{query}"
    headers = headers or {"Authorization": f"token {site.server.token}"}
    with connect(url, additional_headers=headers, proxy=None, **options) as opened:
        yield opened


def receive(opened, event):
    while True:
        frame = json.loads(opened.recv(timeout=30))
        assert list(frame) == ["event", "data", "timestamp"]
        if frame["event"] == event:
            return frame["data"]


def test_upstreams_clients_get_the_whole_list_and_ours_only_the_change(site):
    first = site.user.post("tasks", json={"type": "annotation", "description": "first"}).json()
    with socket(site) as whole, socket(site, "deltas=1") as deltas:
        second = site.user.post("tasks", json={"type": "annotation", "description": "second"}).json()
        assert receive(whole, "tasks:updated")["tasks"] == [first, second]
        assert receive(deltas, "tasks:changed") == {"logSeq": 2, "tasks": [second], "removed": []}
        site.user.delete(f"tasks/{first['id']}")
        assert receive(deltas, "tasks:changed") == {"logSeq": 3, "tasks": [], "removed": [first["id"]]}


def test_another_processs_writes_reach_an_open_page(site):
    site.user.post("tasks", json={"type": "annotation", "description": "first"})
    with socket(site, "deltas=1") as page:
        task = site.desk.create("from a kernel")
        assert receive(page, "tasks:changed")["tasks"][0]["id"] == task
        site.desk.user("messages.post", task_id=task, role="user", content="hi")
        assert receive(page, "messages:updated") == {"taskId": task}
        site.desk.claim(task)
        assert receive(page, "review:updated") == {"taskId": task, "reason": "round"}
        site.desk.write(".annotask/design-spec.json", "{}")
        assert receive(page, "designspec:updated") is None


def test_a_page_is_told_when_the_file_is_damaged_and_when_it_is_mended(site):
    site.user.post("tasks", json={"type": "annotation", "description": "first"})
    site.desk.close()
    with socket(site, "deltas=1") as page:
        for text, status in (("{,", 409), ('{"logSeq": 0, "tasks": []}', 200)):
            site.desk.write(".annotask/tasks.json", text)
            receive(page, "tasks:reset")
            assert site.user.get("tasks").status_code == status


def test_the_report_is_held_and_relayed_to_the_other_clients(site):
    report = {"version": "1.0", "changes": [{"id": "1", "mfe": "shop"}, {"id": "2"}]}
    with socket(site) as page, socket(site) as watcher:
        for junk in ("not json", "[]", '{"event": "report:updated", "data": 7}'):
            page.send(junk)
        page.send(json.dumps({"event": "report:updated", "data": report}))
        assert receive(watcher, "report:updated") == report
        assert site.agent.get("report?mfe=shop").json()["changes"] == report["changes"][:1]
        with socket(site) as late:
            assert receive(late, "report:current") == report
        page.send('{"event": "changes:cleared", "data": {}}')
        assert receive(watcher, "changes:cleared") is None
        page.send('{"event": "get:report"}')
        assert json.loads(page.recv(timeout=30))["event"] == "report:current"
        with pytest.raises(ConnectionClosed):  # noqa: PT012
            page.send("x" * (1024 * 1024 + 1))
            page.recv(timeout=30)


def test_a_socket_is_refused_to_foreign_pages_and_to_an_app_with_the_users_cookie(site):
    browser = site.server.client(site.server.token)
    browser.get(f"{site.server.url}api/me")
    cookie = {"Cookie": "; ".join(f"{name}={value}" for name, value in browser.cookies.items())}
    with socket(site, headers=cookie, origin=site.server.url.removesuffix("/user/a/")):
        pass
    for headers, origin in ((cookie, "http://127.0.0.1:5000"), (None, "https://elsewhere.example")):
        with pytest.raises(InvalidStatus, match="403"), socket(site, headers=headers, origin=origin):
            pass


def events(response):
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, fields[name] = line.partition(": ")
        elif "data" in fields:
            message = json.loads(fields["data"])
            assert (fields["id"], fields["event"]) == (message["id"], "message")
            yield message


def test_a_stream_replays_follows_and_resumes(site):
    path = f"tasks/{(task := site.desk.create())}/messages"

    def post(text):
        return site.agent.post(path, json={"role": "assistant", "content": text}).json()

    first = post("one\n\ndata: forged")
    with site.user.stream("GET", f"{path}/stream") as response:
        assert response.headers["content-type"] == "text/event-stream"
        stream = events(response)
        assert next(stream) == first
        second = site.desk.user("messages.post", task_id=task, role="user", content="from another process")
        assert next(stream) == second
        assert site.agent.patch(f"{path}/{first['id']}", json={"content": "patched"}).json() == next(stream)
    third = post("while away")
    with site.agent.stream(
        "GET", f"{path}/stream?after={first['id']}", headers={"Last-Event-ID": second["id"]}
    ) as again:
        assert next(events(again)) == third
    with site.agent.stream("GET", f"{path}/stream?after={first['id']}") as again:
        assert next(events(again)) == second


def test_a_store_that_is_cleaned_away_in_a_round_comes_back_by_itself(site):
    desk, server_file = site.desk, site.desk.project.store / "server.json"
    desk.write("app.py", "old\n")
    desk.commit_all()
    task = site.user.post("tasks", json={"type": "annotation", "description": "Tidy up"}).json()["id"]
    site.agent.patch(f"tasks/{task}", json={"status": "in_progress"}).raise_for_status()
    desk.write("app.py", "new\n")
    # The server may write while git removes, which git reports as a failure.
    subprocess.run(["git", "clean", "-ffdxq"], cwd=desk.root)

    checkpoint = desk.project.store / "tasks.json"
    wait_for(lambda: server_file.exists() and checkpoint.exists(), "the store to come back")
    assert json.loads(server_file.read_text())["token"] == site.key
    assert [one["id"] for one in json.loads(checkpoint.read_text())["tasks"]] == [task]
    with socket(site, "deltas=1") as page:
        desk.user("messages.post", task_id=task, role="user", content="from a kernel")
        assert receive(page, "messages:updated") == {"taskId": task}
    site.agent.patch(f"tasks/{task}", json={"status": "review"}).raise_for_status()
    assert site.user.post(f"tasks/{task}/revert", json={}).json()["reverted"] == ["app.py"]
    assert (desk.read("app.py"), desk.git("status", "--porcelain")) == ("old\n", "")
