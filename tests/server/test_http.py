import json
import socket
from urllib.parse import quote, urlsplit

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotask_jupyter.workflows.registry import OPERATIONS
from tests.support.projects import paths, png, png_url
from tests.support.server import failure, wait_for

NEW_TASK = {"type": "annotation", "description": "x"}


def nested(depth):
    return b'{"type":"annotation","description":"x","context":' + b'{"a":' * depth + b"1" + b"}" * (depth + 1)


def test_a_task_goes_through_the_whole_loop(site):
    site.desk.write("page.html", "<h1>Helo</h1>\n")
    filename = site.user.post("screenshots", json={"data": png_url()}).json()["filename"]
    created = site.user.post(
        "tasks", json=NEW_TASK | {"file": "page.html", "line": 1, "screenshot": filename}
    )
    assert (created.status_code, created.headers["cache-control"]) == (200, "no-store")
    path = f"tasks/{created.json()['id']}"
    picture = site.agent.get(f"../screenshots/{filename}")
    assert (picture.content, picture.headers["content-type"]) == (png(), "image/png")
    site.agent.patch(path, json={"status": "in_progress"})
    assert failure(site.agent.patch(path, json={"status": "in_progress"}))[:2] == (400, "invalid_transition")
    site.desk.write("page.html", "<h1>Hello</h1>\n")
    site.agent.patch(path, json={"status": "review"})
    assert failure(site.agent.patch(path, json={"status": "accepted"}))[:2] == (403, "forbidden")
    (file,) = site.user.get(f"{path}/review").json()["files"]
    assert file["diff"] == "--- a/page.html\n+++ b/page.html\n@@ -1 +1 @@\n-<h1>Helo</h1>\n+<h1>Hello</h1>\n"
    assert site.user.post(f"{path}/revert").json() == {
        "reverted": ["page.html"],
        "conflicts": [],
        "reasons": {},
        "unattributed": [],
    }
    site.user.patch(path, json={"status": "accepted"})
    assert site.user.get("tasks").json()["total"] == 0
    assert site.agent.get("tasks?archived=1").json()["total"] == 1


@pytest.mark.parametrize(
    ("body", "status", "code", "message"),
    [
        (b'{"type":\n oops}', 400, "invalid_json", "line 2 column 2"),
        (b'{"description": NaN}', 400, "invalid_json", "body: "),
        (b"\xff\xfe", 400, "invalid_json", "body: "),
        (b"[]", 400, "body_not_object", "body: "),
        (b"", 400, "validation_failed", "type: "),
        (b'{"type":"api_update","description":""}', 400, "validation_failed", "type: "),
        (b'{"type":"annotation","description":"","line":1e99}', 400, "validation_failed", "line: "),
        (nested(64), 400, "validation_failed", "context: nested deeper than 64"),
        (nested(100_000), 400, "validation_failed", "nested deeper than 64"),
        (b" " * (4 * 1024 * 1024 + 1), 413, "body_too_large", "4 MiB"),
        (iter([b" " * 1024 * 1024] * 6), 413, "body_too_large", "4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_refused_and_the_store_still_reads(site, body, status, code, message):
    earlier = site.desk.create()
    found = failure(site.user.post("tasks", content=body))
    assert (*found[:2], message in found[2]) == (status, code, True)
    assert [task["id"] for task in site.user.get("tasks").json()["tasks"]] == [earlier]


def test_the_deepest_and_largest_bodies_are_stored_and_read_back(site):
    large = json.dumps(NEW_TASK | {"description": "x" * (4 * 1024 * 1024 - 100)})
    sent = [
        site.user.post("tasks", content=body).json()
        for body in (nested(63), b"\xef\xbb\xbf" + large.encode())
    ]
    assert list(site.desk.tasks().values()) == sent


def test_an_oversize_body_is_refused_before_it_is_sent(site):
    url = urlsplit(site.server.api)
    with socket.create_connection((url.hostname, url.port), timeout=30) as connection:
        head = f"POST {url.path}tasks HTTP/1.1\r\nHost: {url.netloc}\r\nAuthorization: Bearer {site.key}\r\n"
        connection.sendall(f"{head}Content-Length: 9000000000\r\n\r\n".encode())
        assert connection.recv(4096).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize(
    ("method", "path", "status", "code"),
    [
        ("GET", "nope", 404, "not_found"),
        ("PUT", "tasks", 404, "not_found"),
        ("TRACE", "tasks", 404, "not_found"),
        ("GET", "tasks/task-nope", 404, "not_found"),
        ("GET", "tasks/%ff", 400, "validation_failed"),
        ("GET", "tasks?status=%ff", 400, "validation_failed"),
        ("GET", "tasks/%00/messages", 400, "invalid_id"),
        ("GET", "tasks/no%0Ape/messages/stream", 400, "invalid_id"),
        ("GET", "../screenshots/..%2Fserver.json", 400, "validation_failed"),
        ("GET", "read-file", 400, "missing_field"),
        ("GET", "read-file?path=../x", 403, "forbidden_origin"),
        ("GET", f"read-file?path={'x' * 1000}", 404, "not_found"),
        ("GET", "source-excerpt?file=a&line=one", 400, "validation_failed"),
        ("GET", "../ws", 400, "validation_failed"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_every_error_has_the_specs_shape(site, method, path, status, code):
    assert failure(site.agent.request(method, path))[:2] == (status, code)


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.parametrize(
    "declared", [one for one in OPERATIONS if one.route and not one.live], ids=lambda one: one.name
)
def test_no_value_in_any_field_gives_a_500(common_site, declared):
    site = common_site
    site.desk.write("a.txt", "a\n")
    usual = NEW_TASK | {
        "role": "user",
        "content": "x",
        "html": "",
        "data": png_url(),
        "file": "a.txt",
        "line": 1,
    }
    task = site.desk.create(file="a.txt", line=1)

    @settings(max_examples=settings().max_examples // 4)
    @given(st.dictionaries(st.sampled_from([*declared.input.model_fields, "other"]), VALUES, max_size=2))
    def check(odd):
        fields = usual | {"task_id": task} | odd
        names = {
            name: quote(f"{fields.pop(name, '')}", safe="").strip(".") or "x"
            for name in declared.route.parameters
        }
        query = {"params": {"project": site.name} | {name: str(value) for name, value in fields.items()}}
        options = {"json": fields} if declared.route.has_body else query
        reply = site.user.request(
            declared.route.method, f"../{declared.route.template.format(**names)}", **options
        )
        assert reply.is_success or failure(reply)[0] < 500

    check()


def test_numbers_in_a_query_are_pulled_into_range(site):
    site.desk.write("long.txt", "x\n" * 1000)
    excerpt = site.agent.get("source-excerpt?file=long.txt&line=-4&context_lines=9999").json()
    assert (excerpt["line"], excerpt["excerpt_end_line"]) == (1, 201)


def test_the_core_routes(site):
    get = lambda path: site.agent.get(path).json()  # noqa: E731
    assert get("design-spec") == get("config")
    assert (get("config")["initialized"], get("config")["themes"], get("performance")) == (False, [], None)
    assert (get("style-guide"), get("report")) == (
        {"content": "", "exists": False},
        {"version": "1.0", "changes": []},
    )
    site.desk.write(".annotask/STYLE_GUIDE.md", "\ufeff# Style\r\n")
    site.desk.write(".annotask/design-spec.json", '{"colors": [{"role": "ink", "value": "#000"}], "mine": 1}')
    site.desk.write(".annotask/.session-reset", "")
    site.user.post("performance", json={"route": "/"})
    spec = get("design-spec")
    assert (spec["colors"], spec["mine"]) == ([{"role": "ink", "values": {"default": "#000"}}], 1)
    assert (get("style-guide")["content"], get("report")["performance"]) == ("# Style\n", {"route": "/"})
    assert get("status")["sessionReset"]
    site.user.delete("session-reset")
    assert not get("status")["sessionReset"]
    site.desk.write(".annotask/design-spec.json", '{"colors": [1,')
    assert failure(site.agent.get("design-spec"))[:2] == (409, "damaged_file")


def test_openapi_describes_every_route(site):
    document = site.agent.get("openapi.json").json()
    described = {one["operationId"] for methods in document["paths"].values() for one in methods.values()}
    streams = {
        "runs.spawn",
        "messages.stream",
        "events.socket",
        "terminals.socket",
        "terminals.events",
        "mcp",
    }
    assert described == {declared.name for declared in OPERATIONS if declared.route} | streams
    body = document["paths"]["/api/tasks/{task_id}"]["patch"]["requestBody"]["content"]["application/json"]
    assert {"status", "task_id"} & body["schema"]["properties"].keys() == {"status"}


def test_what_the_user_does_in_jupyter_during_a_round_is_theirs(site):
    desk, contents = site.desk, f"{site.server.url}api/contents/{site.name}"
    for name in ("target.html", "other.py", "notes.md", "old.md", "folder/junk.md"):
        desk.write(name, "one\ntwo\nthree\nfour\n")

    def save(name, text):
        site.user.put(
            f"{contents}/{name}", json={"type": "file", "format": "text", "content": text}
        ).raise_for_status()

    task = desk.create(file="target.html", line=1)
    with desk.round(task):
        desk.write("target.html", "AGENT\ntwo\nthree\nfour\n")
        save("notes.md", "the user's\n")
        save("target.html", "AGENT\ntwo\nthree\nUSER\n")
        site.user.patch(f"{contents}/old.md", json={"path": f"{site.name}/new.md"}).raise_for_status()
        site.user.delete(f"{contents}/folder/junk.md").raise_for_status()
        desk.write("other.py", "unrelated\n")
    review = desk.review(task)
    assert (paths(review), review["unattributed"]) == (["other.py", "target.html"], [])
    assert "+USER" not in review["files"][1]["diff"]
    assert [desk.undo(task, name)["reverted"] for name in paths(review)] == [["other.py"], ["target.html"]]
    assert (desk.read("notes.md"), desk.read("target.html")) == ("the user's\n", "one\ntwo\nthree\nUSER\n")
    assert (desk.root / "new.md").exists()


def test_a_damaged_store_does_not_stop_the_user_saving(site):
    site.desk.claim(site.desk.create())
    site.desk.write(".annotask/reviews/open.json", "{")
    body = {"type": "file", "format": "text", "content": "saved"}
    site.user.put(f"{site.server.url}api/contents/{site.name}/a.txt", json=body).raise_for_status()
    assert site.desk.read("a.txt") == "saved"


def test_the_component_catalog_is_sent_again_only_after_a_change(site):
    site.desk.write("Card.jsx", "export const Card = () => <p />;\n")
    held = {"If-None-Match": site.user.get("components").headers["ETag"]}
    assert site.user.get("components", headers=held).status_code == 304
    site.desk.write("Card.jsx", "export const Tile = () => <b>new</b>;\n")
    wait_for(lambda: "Tile" in site.user.get("components", headers=held).text)


def test_a_reply_of_several_parts_arrives_whole(site):
    notes = [letter * 1_500_000 for letter in "aéz"]
    for note in notes:
        site.desk.create(context={"note": note})
    reply = site.user.get("tasks")
    assert reply.headers["Content-Type"] == "application/json"
    assert [task["context"]["note"] for task in reply.json()["tasks"]] == notes
