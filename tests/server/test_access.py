import json
import stat
from urllib.parse import urlsplit

import pytest

from annotask_jupyter.workflows.registry import OPERATIONS
from tests.support.server import JupyterServer, failure

ROUTED = [declared for declared in OPERATIONS if declared.route]
# Written out, so that opening an operation to agents is a decision and not a slip.
OPEN_TO_AGENTS = {
    *("status", "openapi", "tasks.list", "tasks.get", "tasks.create", "tasks.update", "tasks.delete"),
    *("screenshots.upload", "screenshots.get", "screenshots.of_task", "review.get"),
    *("sidecars.read_history", "sidecars.write_history", "sidecars.read_html", "sidecars.write_html"),
    *("messages.list", "messages.post", "messages.patch", "messages.wait"),
    *("code.context", "code.excerpt", "code.read_file", "code.anchors"),
    *("data.bindings", "code.classify_binding"),
    *("notebooks.read", "notebooks.edit", "notebooks.insert", "notebooks.delete"),
    *("wireframes.get", "wireframes.directions", "wireframes.snapshot"),
    *("design_session.get", "design_session.snapshots"),
    *(
        f"deck.{name}"
        for name in ("list", "create", "file", "readFile", "writeFile", "addTodo", "toggleTodo")
    ),
    *("index.state", "code.workspace"),
    *("schemas.list", "schemas.operation", "schemas.resolve", "data.shape"),
    *("endpoints.list", "code.resolve_fingerprint"),
    *("data.sources", "data.examples", "data.details", "data.context"),
    *("data.probe", "data.resolve", "data.element"),
    *("notebooks.run", "notebooks.interrupt"),
    *("agents.configs", "agents.playbook", "agents.system_prompt"),
    *("design.spec", "design.config", "design.style_guide", "design.report", "design.performance"),
    "design.tokens",
    *("intel.record", "intel.events"),
    *("channels.list", "channels.send", "prompts.propose", "hooks.ingest"),
    *(f"components.{name}" for name in ("list", "search", "get", "project", "usage", "examples")),
}
NEW_TASK = {"type": "annotation", "description": "x"}


def send(client, declared, task_id, **options):
    values = dict.fromkeys(declared.route.parameters, "a") | {"task_id": task_id, "filename": "a.png"}
    path = declared.route.template.format(**values)
    body = {} if declared.route.has_body else None
    return client.request(declared.route.method, f"../{path}", json=body, **options)


@pytest.mark.parametrize("declared", ROUTED, ids=lambda declared: declared.name)
def test_every_operation_with_no_login_with_the_agent_key_and_as_the_user(common_site, declared):
    site = common_site
    task = site.desk.create()
    for token in (None, "wrong", site.key[:-1] + "x", site.key[:-48] + "0" * 48):
        with site.server.client(token, project=site.name) as stranger:
            assert failure(send(stranger, declared, task))[:2] == (403, "unauthorized")
    as_agent, as_user = (send(client, declared, site.desk.create()) for client in (site.agent, site.user))
    assert as_user.is_success or failure(as_user)[0] in (400, 404, 409)
    if declared.name in OPEN_TO_AGENTS:
        assert as_agent.status_code == as_user.status_code
    else:
        assert failure(as_agent)[:2] == (403, "forbidden")
    if declared.route.method != "GET":
        foreign = send(site.user, declared, task, headers={"Origin": "https://elsewhere.example"})
        assert failure(foreign)[:2] == (403, "forbidden_origin")


def test_every_tool_is_one_that_agents_may_call():
    assert {declared.name for declared in OPERATIONS if declared.tool} <= OPEN_TO_AGENTS


@pytest.mark.parametrize("path", ["../mcp", "../ws", "tasks/task-1/messages/stream", "no-such-route"])
def test_the_other_routes_need_a_login_too(site, path):
    assert failure(site.server.client().get(path))[:2] == (403, "unauthorized")


def test_the_agent_key_opens_neither_jupyter_nor_another_project(site):
    for path in ("api/contents", "api/kernels", "api/terminals"):
        assert site.agent.get(site.server.url + path).status_code == 403
    assert failure(site.agent.get("tasks", params={"project": "team"}))[:2] == (403, "forbidden")
    assert site.agent.get("tasks", params={"project": site.name}).status_code == 200
    assert not site.agent.cookies


def test_a_login_cookie_works_only_with_xsrf_and_from_jupyters_own_origin(site):
    browser = site.server.client(project=site.name)
    browser.get(f"{site.server.url}__annotask/", params={"token": site.server.token}, follow_redirects=True)
    xsrf = {"X-XSRFToken": browser.cookies["_xsrf"]}
    own, app = f"http://{urlsplit(site.server.url).netloc}", "http://127.0.0.1:5000"
    assert "X-XSRFToken" in failure(browser.post("tasks", json=NEW_TASK))[2]
    assert browser.post("tasks", json=NEW_TASK, headers=xsrf | {"Origin": own}).status_code == 200
    for method in ("GET", "POST"):
        reply = browser.request(method, "tasks", json=NEW_TASK, headers=xsrf | {"Origin": app})
        assert failure(reply)[:2] == (403, "forbidden_origin")
        assert "access-control-allow-credentials" not in reply.headers
    assert len(site.desk.tasks()) == 1


@pytest.mark.parametrize(
    ("origin", "local"),
    [
        ("http://localhost:3000", True),
        ("http://[::1]:1", True),
        ("http://localhost.example", False),
        ("null", False),
    ],
)
def test_cors_is_for_local_origins(site, origin, local):
    preflight = site.server.client().options("tasks", headers={"Origin": origin})
    assert (preflight.status_code, preflight.content) == (200, b"")
    for reply in (preflight, site.agent.get("tasks", headers={"Origin": origin})):
        assert reply.headers.get("access-control-allow-origin") == (origin if local else None)
    assert site.agent.post("tasks", json=NEW_TASK, headers={"Origin": origin}).is_success == local


def test_a_foreign_host_name_is_refused(site):
    assert failure(site.agent.get("tasks", headers={"Host": "rebound.example"}))[:2] == (
        403,
        "forbidden_host",
    )


def test_a_project_stays_under_the_servers_root(site, tmp_path):
    (site.desk.root / "out").symlink_to(tmp_path)
    for name in ("..", str(tmp_path), f"{site.name}/out"):
        assert failure(site.user.get("tasks", params={"project": name}))[0] == 403
    for name in ("missing", f"{site.name}/.annotask", "x" * 5000):
        assert failure(site.user.get("tasks", params={"project": name}))[0] == 404


def test_a_path_belongs_to_the_nearest_project(site):
    site.desk.write("src/app.py", "")
    located = site.user.get("projects/locate", params={"path": f"{site.name}/src/app.py"}).json()
    assert (located["project"], located["serverPath"]) == (site.name, site.name)
    assert site.user.get("projects/locate", params={"path": "team"}).json()["project"] == ""


def test_nothing_is_written_until_first_use_and_the_key_outlives_a_restart(root):
    (root / "app").mkdir()
    record = root / "app/.annotask/server.json"
    with JupyterServer(root, "--Annotask.project_root=app", base_url="/") as server:
        for path in ("status", "tasks", "apps", "design-spec", "review-readiness"):
            assert server.user.get(path).status_code == 200
        assert list(root.rglob("*")) == [root / "app"]
        server.user.post("tasks", json=NEW_TASK)
        published = json.loads(record.read_text())
        assert (published["url"], published["pid"]) == (server.url[:-1], server.process.pid)
        assert stat.S_IMODE(record.stat().st_mode) == 0o600
    assert not record.exists()
    assert len(json.loads(record.with_name("tasks.json").read_text())["tasks"]) == 1
    with JupyterServer(root) as server:
        assert server.client(published["token"]).get("tasks").json()["total"] == 1


AUTHORIZER = """
from jupyter_server.auth import Authorizer
class NoPrograms(Authorizer):
    def is_authorized(self, handler, user, action, resource):
        return resource != "annotask" or action in handler.request.headers.get("X-May", "")
c.ServerApp.authorizer_class = NoPrograms
"""


def test_jupyters_authorizer_decides_reads_writes_and_starting_programs(root, tmp_path):
    (tmp_path / "config.py").write_text(AUTHORIZER)
    requests = {"read": ("GET", "tasks"), "write": ("POST", "tasks"), "execute": ("POST", "apps")}
    with JupyterServer(root, f"--config={tmp_path / 'config.py'}") as server:
        for granted in requests:
            for action, request in requests.items():
                status = server.user.request(*request, headers={"X-May": granted}).status_code
                assert (status != 403) == (action == granted)
