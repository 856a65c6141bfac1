"""The init wizard over HTTP and from the CLI, with a scripted model as its agent."""

import json
import secrets
from types import SimpleNamespace

import pytest
from websockets.sync.client import connect as open_socket

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.workflows.init import answer
from annotask_jupyter.workflows.init.model import CommitInit, StartInit
from annotask_jupyter.workflows.init.wizard import Wizard
from tests.agents.connecting import KEY, connect
from tests.agents.model import Fail, Hang, ScriptedModel, call
from tests.cli.program import Cli
from tests.support.projects import tree
from tests.support.server import failure, wait_for

SHEET = ":root {\n  --bg: white;\n  --ink: navy;\n  --debug: lime;\n}\n.dark { --bg: black }\n"
SPEC, GUIDE, AGENTS = ".annotask/design-spec.json", ".annotask/STYLE_GUIDE.md", ".annotask/agents.json"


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


def test_a_draft_outlives_a_restart_until_it_is_committed(desk):
    desk.write("style.css", SHEET)
    (first := Wizard(desk.project)).start(StartInit(skipAgentScan=True, skipAgentConfigs=True))
    wait_for(lambda: not first.state().running)
    first.close()
    assert Wizard(desk.project).state() == first.state()
    Wizard(desk.project).commit(CommitInit())
    assert "--ink" in desk.read(SPEC)
    assert Wizard(desk.project).state().draft is None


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
    assert list(statuses(seen[-1]).values()) == ["success"] * 2 + ["skipped"] * 2 + ["success"] * 3
    assert seen[-1]["result"] == "awaiting_review"
    assert not (site.root / SPEC).exists()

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


def test_an_agent_refines_the_draft_and_can_write_nothing(site, model):
    chart = {"category": "colors", "values": {"light": "#ff8800"}, "sourceFile": "app.py", "sourceLine": 2}
    given = {
        "rename": {"--bg": "background"},
        "drop": ["--debug"],
        "add": [chart | {"role": "chart"}, chart | {"role": "invented", "values": {"light": "#123456"}}],
        "styleGuide": f"# Ours\n```css\na {{}}\n```\n{KEY}",
        "directions": {"designer": "Use style.css.", "general": "Run flask.", "nobody": "x"},
    }
    connect(site.user, model, mode="bypass")
    model.script(
        call("read_file", path="app.py"),
        call("write_file", path="style.css", content=""),
        f"Here it is.\n```json\n{json.dumps(given)}\n```",
    )
    before = tree(site.root)
    state = scan(site)
    draft = state["draft"]
    assert "colors | --bg | bg | white (light), black (dark) | style.css:2" in model.requests[0].text
    assert roles(draft["spec"]) == ["background", "ink", "chart"]
    assert "invented: its value is not at app.py:2" in draft["notes"][0]
    assert (draft["styleGuide"].split()[-1], set(draft["directions"])) == (
        "REDACTED",
        {"designer", "general"},
    )
    assert "read_file app.py" in state["agentLines"]
    assert state["tokenUsage"]["outputTokens"] == model.spent()["output"]
    assert tree(site.root) == before
    assert not any((site.root / path).exists() for path in (SPEC, GUIDE, AGENTS))

    post(site, "commit", directions={"designer": "Reviewed."})
    assert site.user.get("agent-configs").json()["agents"] == {"designer": {"projectDirections": "Reviewed."}}


@pytest.mark.parametrize(
    ("step", "cause"), [(Fail(401), "key"), pytest.param("I had a look.", "JSON", marks=pytest.mark.full)]
)
def test_a_failed_agent_leaves_the_draft_usable(site, model, step, cause):
    connect(site.user, model)
    model.script(step)
    state = scan(site, skipAgentConfigs=True)
    assert (state["result"], statuses(state)["agent-scan"]) == ("awaiting_review", "error")
    assert cause in state["steps"][2]["message"]
    post(site, "commit")
    assert roles(site.user.get("design-spec").json()) == ["bg", "ink", "debug"]


def test_cancelling_stops_the_agent_and_keeps_the_scan(site, model):
    connect(site.user, model)
    model.script(Hang())
    started = post(site, "start")["startedAt"]
    wait_for(lambda: model.requests)
    assert post(site, "start")["startedAt"] == started
    assert failure(site.user.post("init/commit", json={}))[:2] == (409, "conflict")
    at_work = site.user.get("runs").json()["runs"]
    state = post(site, "cancel")
    assert (state["running"], state["result"], len(state["draft"]["spec"]["colors"])) == (
        False,
        "cancelled",
        3,
    )
    assert [run["scope"] for run in at_work] == ["init"]
    wait_for(lambda: all(run["state"] == "stopped" for run in site.user.get("runs").json()["runs"]))
    assert site.user.get("init/state").json() == state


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
    assert not (root / SPEC).exists()
    assert cli.json("init", "--yes", "--pretty")["saved"]
    assert roles(json.loads((root / SPEC).read_text())) == ["bg", "ink", "debug"]


@pytest.mark.full
def test_the_command_refines_through_the_server(site, model):
    connect(site.user, model)
    model.script('{"rename": {"--bg": "background"}, "directions": {"general": "Run flask."}}')
    shown = Cli(site.root)("init", "--refine", "--yes", "--root", ".").stdout
    assert "Directions for General: Run flask." in shown
    assert roles(site.user.get("design-spec").json())[0] == "background"
