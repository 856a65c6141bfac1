"""The init wizard over HTTP and from the CLI, with a scripted model as its agent."""

import json
import secrets
from types import SimpleNamespace

import pytest
from websockets.sync.client import connect as open_socket

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.workflows.init import answer
from tests.agents.model import ScriptedModel
from tests.cli.program import Cli
from tests.support.server import JupyterServer, failure, wait_for

SHEET = ":root {\n  --bg: white;\n  --ink: navy;\n  --debug: lime;\n}\n.dark { --bg: black }\n"
SPEC, GUIDE, AGENTS = ".annotask/design-spec.json", ".annotask/STYLE_GUIDE.md", ".annotask/agents.json"


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    with JupyterServer(tmp_path_factory.mktemp("projects")) as running:
        yield running


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def site(shared_server):
    root = shared_server.root / secrets.token_hex(4)
    root.mkdir()
    (root / "style.css").write_text(SHEET)
    (root / "app.py").write_text('import flask\nCHART = "#ff8800"\n')
    with shared_server.client(shared_server.token, project=root.name) as user:
        yield SimpleNamespace(root=root, user=user, server=shared_server)


def post(site, action, **body):
    return site.user.post(f"init/{action}", json=body).raise_for_status().json()


def scan(site, **body):
    assert post(site, "start", **body)["running"]
    return wait_for(lambda: not (state := site.user.get("init/state").json())["running"] and state)


def statuses(state):
    return {step["id"]: step["status"] for step in state["steps"]}


def roles(spec):
    return [token["role"] for token in spec["colors"]]


def save(site, path, content):
    (site.root / ".annotask").mkdir(exist_ok=True)
    (site.root / path).write_text(content if isinstance(content, str) else json.dumps(content))


def test_a_scan_reports_its_progress_and_only_a_commit_writes(site):
    assert failure(site.user.post("init/commit", json={}))[:2] == (400, "validation_failed")
    url = f"ws{site.server.url[4:]}__annotask/ws?project={site.root.name}&token={site.server.token}"
    with open_socket(url, proxy=None) as socket:
        post(site, "start")
        seen = []
        while not seen or seen[-1]["running"]:
            frame = json.loads(socket.recv(60))
            seen += [frame["data"]] if frame["event"] == "init:progress" else []
    assert any(statuses(state)["themes"] == "running" for state in seen)
    assert list(statuses(seen[-1]).values()) == ["success"] * 2 + ["skipped"] * 5
    assert seen[-1]["result"] == "awaiting_review"
    assert not (site.root / ".annotask").exists()

    assert post(site, "commit")["result"] == "success"
    spec = site.user.get("design-spec").json()
    assert (spec["initialized"], spec["framework"]["name"]) == (True, "flask")
    assert spec["colors"][0]["values"] == {"light": "white", "dark": "black"}
    assert "`style.css`" in site.user.get("style-guide").json()["content"]
    targets = site.user.get("init/scan-targets").json()
    assert (targets["designSpec"]["exists"], targets["agentConfigs"]) == (
        True,
        {"exists": False, "mtime": None},
    )


def test_a_commit_keeps_what_people_put_in_and_shows_what_it_replaces(site):
    colors = [
        {"role": "page", "value": "ivory", "cssVar": "--bg", "sourceFile": "style.css", "why": "print"},
        {"role": "logo", "value": "gold"},
        {"role": "gone", "value": "red", "cssVar": "--gone", "sourceFile": "style.css"},
    ]
    save(site, SPEC, {"ours": 1, "borders": {"width": "1px"}, "framework": {"port": 5}, "colors": colors})
    save(site, GUIDE, "Mine")
    draft = scan(site)["draft"]
    assert (roles(draft["spec"]), draft["styleGuideExists"]) == (["page", "ink", "debug", "logo"], True)
    assert [each["token"]["role"] for each in draft["setAside"]] == ["gone"]

    del draft["spec"]["colors"][2]
    plan = post(site, "preview", spec=draft["spec"])
    assert [file["action"] for file in plan["files"]] == ["replace", "keep"]
    changes = {change["what"]: change["before"] for change in plan["files"][0]["changes"]}
    assert (changes["Colours: --bg"], changes["Colours: --gone"]) == ("page = ivory", "gone = red")

    save(site, GUIDE, "Mine, edited")
    late = site.user.post("init/commit", json={"basis": plan["basis"], "overwriteStyleGuide": True})
    assert failure(late)[:2] == (409, "conflict")
    post(site, "commit", spec=draft["spec"])
    spec = json.loads((site.root / SPEC).read_text())
    assert (spec["ours"], spec["borders"]["width"], spec["framework"]["port"]) == (1, "1px", 5)
    assert (roles(spec), spec["colors"][0]["why"]) == (["page", "ink", "logo"], "print")
    assert spec["colors"][2]["values"] == {"light": "gold"}
    assert (site.root / GUIDE).read_text() == "Mine, edited"


def test_a_wrong_commit_or_a_damaged_spec_changes_nothing(site):
    for body, named in [
        ({"spec": {"colors": [{"role": " "}]}}, "spec.colors.0.role"),
        ({"spec": {"themes": ["dark"]}}, "each theme needs an id"),
        ({"spec": {}, "directions": {"nobody": "x"}}, "directions.nobody"),
    ]:
        assert named in failure(site.user.post("init/commit", json=body))[2]
    assert not (site.root / ".annotask").exists()
    save(site, SPEC, "{")
    assert "is damaged" in scan(site)["draft"]["notes"][0]
    for action in ("commit", "skip"):
        assert failure(site.user.post(f"init/{action}", json={}))[1] == "damaged_file"
    assert ((site.root / SPEC).read_text(), (site.root / GUIDE).exists()) == ("{", False)


def test_skipping_saves_no_token(site):
    scan(site)
    assert post(site, "skip")["draft"] is None
    spec = site.user.get("design-spec").json()
    assert (spec["initialized"], spec["colors"]) == (True, [])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ('{"drop": []} or rather {"drop": ["a"', "did not end with the JSON"),
        ('{"rename": {"--a": 3}}', "rename.--a"),
        ('{"add": ' + "[" * 100 + "]" * 100 + "}", "nested deeper"),
    ],
    ids=["cut off", "wrong type", "deep"],
)
def test_a_reply_that_is_no_answer_is_refused(reply, cause):
    with pytest.raises(AnnotaskError, match=cause):
        answer.parse(reply)


def test_the_command_needs_no_server_and_saves_only_when_told_to(root):
    (root / "style.css").write_text(SHEET)
    cli = Cli(root)
    shown = cli("init").stdout
    assert "white (light), black (dark)" in shown
    assert "Nothing was saved" in shown
    assert not (root / ".annotask").exists()
    assert cli.json("init", "--yes", "--pretty")["saved"]
    assert roles(json.loads((root / SPEC).read_text())) == ["bg", "ink", "debug"]
