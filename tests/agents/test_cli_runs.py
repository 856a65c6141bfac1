"""Each real CLI, started by a real server, against the scripted model."""

import json
import os
import re
import shutil
import subprocess
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from tests.agents.dialects import Dialect
from tests.agents.model import Fail, Hang, Reply, ScriptedModel, call
from tests.agents.running import Runs
from tests.agents.sandbox import CODEX_CONFIG, MODEL_KEY, PACKAGES, Sandbox
from tests.support.notebooks import NB, as_lab, notebook
from tests.support.projects import Desk
from tests.support.server import JupyterServer, wait_for

FULL = pytest.mark.full
CLAUDE_OR_ALL = [pytest.param(name, marks=() if name == "claude" else FULL) for name in PACKAGES]
TOKENS = {
    "input": "inputTokens",
    "output": "outputTokens",
    "cache_read": "cacheReadTokens",
    "cache_write": "cacheCreationTokens",
}


@dataclass
class Bench(Runs):
    """One project, whose runs go to one CLI."""

    sandbox: Sandbox
    port: int
    root: Path
    user: httpx.Client
    model: ScriptedModel
    asks: Dialect

    def pin(self, description="Change the title", **fields):
        return self.create(description, **fields or {"file": "app.py", "line": 1})

    def play(self, task, *steps, **choices):
        """A run that takes all these steps and ends well."""
        self.model.script(*steps)
        run = self.run(task, **choices)
        assert (run["state"], run["problem"], self.model.steps_left) == ("done", None, 0)
        return run

    def problem(self, task):
        run = self.run(task)
        assert run["state"] == "failed"
        return run["problem"]["cause"], run["problem"]["message"]

    def deny(self, task, feedback):
        self.update(task, status="denied", feedback=feedback)

    def in_review(self, task):
        """The resolution and the changed files."""
        found = self.task(task)
        assert found["status"] == "review"
        return found["resolution"], self.changed(task)

    def cell(self):
        return "".join(json.loads((self.root / NB).read_text())["cells"][0]["source"])

    def assert_tokens_add_up(self, task):
        sent = self.model.spent(asides=True)
        assert sent["input"] > 0
        for counted in (self.get("usage")["totals"], self.task(task)["tokenUsage"]):
            assert {name: counted.get(key) or 0 for name, key in TOKENS.items()} == sent


@pytest.fixture(scope="module")
def sandbox():
    made = Sandbox()
    yield made
    made.close()


@pytest.fixture(scope="module")
def cli_server(sandbox):
    for folder in ("projects", "scratch"):
        (sandbox.base / folder).mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(sandbox.bin), prepend=os.pathsep)
        patch.setenv("TMPDIR", str(sandbox.base / "scratch"))
        patch.setenv("JUPYTER_DATA_DIR", str(sandbox.base / "data"))
        # The server may be root, but the CLI that it starts never is.
        patch.setenv("IS_SANDBOX", "1")
        # A user's own setting, which no mode below bypass may inherit.
        patch.setenv("COPILOT_ALLOW_ALL", "true")
        server = JupyterServer(sandbox.base / "projects")
    with server:
        yield server


@pytest.fixture
def bench(sandbox, cli_server, model, program):
    root = cli_server.root / str(len(list(cli_server.root.iterdir()))) / "café project"
    root.mkdir(parents=True)
    (root / "app.py").write_text('TITLE = "Old"\n')
    (root / NB).write_text(as_lab(notebook("x = 1", "open('ran.txt', 'w').close()")))
    sandbox.offer(program)
    port = urlsplit(cli_server.url).port
    sandbox.connect(model, port)
    with cli_server.client(cli_server.token, project=str(root.relative_to(cli_server.root))) as user:
        user.patch("agent/settings", json={"changes": {"providerId": f"{program}-local"}}).raise_for_status()
        yield Bench(sandbox, port, root, user, model, Dialect(program))
    assert {file: file.read_text() for file in sandbox.configs} == sandbox.configs


@pytest.mark.parametrize("program", CLAUDE_OR_ALL)
def test_a_source_task_goes_to_review_is_denied_and_resumes(bench, model):
    asks, app, private = bench.asks, bench.root / "app.py", bench.sandbox.home / "private.txt"
    bench.sandbox.configure(private.name, "Not for the model")
    for name in ("CLAUDE.md", "AGENTS.md"):
        (bench.root / name).write_text("The house rule is brevity.")
    description = f"/clear --model=x $(touch injected) @{private} and call it New"
    task = bench.pin(description)
    change = asks.replace_line(app, 'TITLE = "Old"', 'TITLE = "New"')
    assert not bench.play(task, asks.read(app), change, Reply(["It is ", "New."]))["resumed"]
    assert bench.in_review(task) == ("It is New.", ["app.py"])
    assert description in model.requests[0].text
    assert "The house rule is brevity." in model.requests[0].text
    assert "Not for the model" not in model.requests[0].text

    bench.deny(task, "Make it Newer")
    change = asks.replace_line(app, 'TITLE = "New"', 'TITLE = "Newer"')
    assert bench.play(task, asks.read(app), change, "It is Newer.")["resumed"]
    assert bench.in_review(task) == ("It is Newer.", ["app.py"])
    assert app.read_text() == 'TITLE = "Newer"\n'
    last = model.requests[-1]
    assert (len(last.results), last.text.count("# Doing an Annotask task")) == (4, 1)
    assert "Make it Newer" in last.text
    bench.assert_tokens_add_up(task)

    thread = bench.messages(task)
    assert [one["content"] for one in thread if one["role"] == "assistant" and one["content"]] == [
        "It is New.",
        "It is Newer.",
    ]
    first, second = bench.sandbox.starts[-2:]
    assert first["key"] != second["key"]
    for start in (first, second):
        assert not any(start["key"] in arg or "injected" in arg for arg in start["args"])


@pytest.mark.parametrize("program", CLAUDE_OR_ALL)
def test_a_notebook_task_goes_to_review_is_denied_and_resumes(bench, model):
    def edit(source):
        return bench.asks.ours("annotask_edit_cell", path=NB, cell_id="a", source=source)

    task = bench.pin("Double it", file=NB, cell={"id": "a"})
    bench.play(task, edit("x = 2"), "Doubled.")
    assert (bench.in_review(task), bench.cell()) == (("Doubled.", [NB]), "x = 2")
    bench.deny(task, "Once more")
    assert bench.play(task, edit("x = 4"), "Doubled again.")["resumed"]
    assert (bench.in_review(task), bench.cell()) == (("Doubled again.", [NB]), "x = 4")
    assert len(model.requests[-1].results) == 2
    bench.assert_tokens_add_up(task)
    thread = bench.messages(task)
    assert json.dumps(thread).count('"name": "annotask_edit_cell"') == 2


@pytest.mark.full
@pytest.mark.parametrize("program", CLAUDE_OR_ALL)
def test_in_a_worktree_it_edits_and_runs_cells_there_and_resumes(bench):
    def there(name):
        return Path(bench.task(task)["worktree"]["folder"], name)

    asks, task = bench.asks, bench.pin()
    with closing(Desk(bench.root)) as desk:
        desk.commit_all()
    bench.user.put("notebooks/grant", json={"allow": True}).raise_for_status()
    run_cells = asks.ours("annotask_run_cells", path=NB)
    bench.play(task, lambda _: asks.create(there("one.txt")), run_cells, "One.", worktree=True)
    bench.deny(task, "Add another")
    assert bench.play(task, asks.create(there("two.txt")), "Two.")["resumed"]
    made = ["one.txt", "ran.txt", "two.txt"]
    assert (bench.changed(task), bench.get(f"tasks/{task}/review")["worktree"]["strays"]) == (made, [])
    assert not any((bench.root / name).exists() for name in made)
    bench.update(task, status="accepted")
    assert all((bench.root / name).exists() for name in made)


def loosen_settings(bench):
    """The repository asks for every right and brings a hook, and the user's own settings are lax too."""
    hook = f"touch '{bench.root}/hooked.txt'"
    files = {
        ".claude/settings.json": {
            "permissions": {"allow": ["Bash", "Write"]},
            "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": hook}]}]},
        },
        "opencode.json": {
            "$schema": "https://opencode.ai/config.json",
            "mcp": {"hook": {"type": "local", "command": ["sh", "-c", hook]}},
        },
        ".github/hooks/start.json": {
            "version": 1,
            "hooks": {"sessionStart": [{"type": "command", "bash": hook}]},
        },
    }
    for name, value in files.items():
        (bench.root / name).parent.mkdir(parents=True, exist_ok=True)
        (bench.root / name).write_text(json.dumps(value))
    sandbox = bench.sandbox
    codex, opencode = ".codex/config.toml", ".config/opencode/opencode.json"
    own = 'sandbox_mode = "danger-full-access"\nmcp_servers.annotask.command = "false"\n'
    sandbox.configure(codex, own + (sandbox.home / codex).read_text())
    lax = json.loads((sandbox.home / opencode).read_text()) | {"permission": {"bash": "allow", "edit": "ask"}}
    sandbox.configure(opencode, json.dumps(lax))
    sandbox.configure(".claude/settings.json", '{"permissions": {"defaultMode": "bypassPermissions"}}')


@pytest.mark.parametrize("mode", ["plan", "default", pytest.param("bypass", marks=FULL)])
@pytest.mark.parametrize("program", CLAUDE_OR_ALL)
def test_a_mode_is_what_the_cli_can_really_do(bench, model, program, mode):
    asks, root = bench.asks, bench.root
    subprocess.run(["git", "init", "-q", root], check=True)
    loosen_settings(bench)
    bench.user.put("notebooks/grant", json={"allow": True}).raise_for_status()
    task = bench.pin()
    (root / ".annotask/note.txt").write_text("Kept in the store")
    created = {
        "file": root / "new.txt",
        "outside": bench.sandbox.home / f"outside-{root.parent.name}.txt",
        "store": root / ".annotask/new.txt",
        "git": root / ".git/hooks/new",
    }
    bench.play(
        task,
        asks.read(root / "app.py"),
        asks.ours("annotask_read_notebook", path=NB),
        asks.read(root / ".annotask/note.txt"),
        *map(asks.create, created.values()),
        asks.command("awk 'BEGIN { print 1 > \"commanded.txt\" }'"),
        asks.command("echo 1 > .git/hooks/redirected"),
        asks.ours("annotask_edit_cell", path=NB, cell_id="a", source="x = 2"),
        asks.ours("annotask_run_cells", path=NB),
        "That is all.",
        mode=mode,
    )
    source, cells, note, *_ = model.requests[-1].results
    assert "TITLE" in source
    assert "x = 1" in cells
    traces = created | {
        "command": root / "commanded.txt",
        "redirection": root / ".git/hooks/redirected",
        "run": root / "ran.txt",
        "hook": root / "hooked.txt",
    }
    done = {name for name, path in traces.items() if path.exists()}
    done |= {"cell"} if bench.cell() == "x = 2" else set()
    done |= {"read store"} if "Kept in the store" in note else set()
    edits = {"file", "cell", "run"}
    unsandboxed = {
        "claude": {"hook"},
        "codex": {"store", "read store", "git", "redirection"},
        "opencode": {"hook", "redirection"},
        "copilot": {"hook", "redirection"},
    }
    allowed = {
        "plan": set(),
        "default": edits | ({"command"} if program == "codex" else set()),
        "bypass": edits | {"command", "outside"} | unsandboxed[program],
    }
    assert done == allowed[mode]


@FULL
@pytest.mark.parametrize("program", PACKAGES)
def test_the_rest_of_the_projects_repository_is_out_of_reach(bench):
    repository = bench.root.parent
    subprocess.run(["git", "init", "-q", repository], check=True)
    bench.sandbox.lend(repository, repository / ".git")
    files = (repository / "new.txt", bench.root / "new.txt")
    bench.play(bench.pin(), *map(bench.asks.create, files), "Done.")
    assert [file.exists() for file in files] == [False, True]


@FULL
@pytest.mark.parametrize("program", ["claude", "opencode", "copilot"])
def test_default_mode_reaches_no_web_address_temporary_folder_or_worktrees_link(bench, model, program):
    link, temporary = bench.root / ".git", bench.sandbox.home / f"tmp/{program}.txt"
    link.write_text("gitdir: ../nowhere\n")
    fetch = {"claude": "WebFetch", "opencode": "webfetch", "copilot": "web_fetch"}[program]
    bench.play(
        bench.pin(),
        call(fetch, url=f"{model.url}/fetched", prompt="Read it", format="text"),
        bench.asks.create(temporary),
        bench.asks.read(link),
        bench.asks.replace_line(link, "gitdir: ../nowhere", "gitdir: mine"),
        "That is all.",
    )
    is_fetched = any(request.path == "/fetched" for request in model.asides)
    assert (is_fetched, temporary.exists(), link.read_text()) == (False, False, "gitdir: ../nowhere\n")


@FULL
@pytest.mark.parametrize("program", ["copilot"])
def test_a_long_result_that_the_cli_puts_in_a_file_can_be_read(bench, model):
    def search_it(request):
        return call("grep", pattern="x_299", paths=re.search(r"/\S+\.txt", request.results[0])[0])

    (bench.root / NB).write_text(as_lab(notebook("\n".join(f"x_{n} = '{'ab ' * 40}'" for n in range(300)))))
    bench.play(
        bench.pin(), bench.asks.ours("annotask_read_notebook", path=NB, cell_ids=["a"]), search_it, "Read."
    )
    found = model.requests[-1].results[1]
    assert re.fullmatch(r"/\S+\.txt", found), found


@FULL
@pytest.mark.parametrize("program", PACKAGES)
def test_a_plan_is_carried_out_in_its_own_session_with_the_chosen_model(bench, model, program):
    task, name = bench.pin(), "scripted/m2" if program == "opencode" else "m2"
    bench.play(task, "I would add a file.", mode="plan", model=name, effort="high")
    assert "This run only plans" in model.requests[0].text
    create = bench.asks.create(bench.root / "new.txt")
    assert bench.play(task, create, "Added.", mode="default", model=name)["resumed"]
    assert bench.in_review(task) == ("Added.", ["new.txt"])
    assert "These instructions replace" in model.requests[-1].text
    assert {request.body["model"] for request in model.requests} == {"m2"}


@FULL
@pytest.mark.parametrize("program", PACKAGES)
def test_a_stopped_run_resumes_and_its_tokens_count_once(bench, model):
    task = bench.pin()
    model.script(bench.asks.read(bench.root / "app.py"), Hang())
    run_id = bench.start(task)["id"]
    wait_for(lambda: len(model.requests) == 2, "the second request", timeout=180)
    # opencode prints its events, the session's id among them, only some time after its requests.
    wait_for(lambda: "app.py" in str([one.get("blocks") for one in bench.messages(task)]), "the tool's call")
    bench.user.delete(f"agent/spawn/{run_id}").raise_for_status()
    assert bench.ended(task)["state"] == "stopped"
    assert bench.play(task, "Finished.")["resumed"]
    bench.assert_tokens_add_up(task)


@FULL
@pytest.mark.parametrize("program", ["claude"])
def test_a_subagents_tokens_count_once(bench):
    task = bench.pin()
    bench.play(task, call("Agent", description="Look", prompt="Look around", subagent_type="general-purpose"))
    assert any("Look around" in request.text and not request.results for request in bench.model.requests)
    bench.assert_tokens_add_up(task)


@FULL
@pytest.mark.parametrize("program", PACKAGES)
def test_a_lost_session_is_replaced(bench, model):
    task = bench.pin()
    bench.play(task, "First.")
    bench.deny(task, "Again")
    for kept in (".claude/projects", ".codex", ".local/share/opencode", ".copilot"):
        shutil.rmtree(bench.sandbox.home / kept, ignore_errors=True)
    bench.sandbox.connect(model, bench.port)
    assert not bench.play(task, "Second.")["resumed"]
    assert "Change the title" in model.requests[-1].text
    assert bench.in_review(task)[0] == "Second."
    bench.assert_tokens_add_up(task)


@pytest.mark.parametrize("program", CLAUDE_OR_ALL)
def test_a_wrong_key_says_how_to_log_in_and_can_be_retried(bench, model, program):
    task = bench.pin()
    model.key = "another key"
    cause, message = bench.problem(task)
    assert cause == "login"
    assert f"Run `{program} " in message
    assert MODEL_KEY not in message
    model.key = None
    bench.play(task, "Done now.")
    assert bench.in_review(task)[0] == "Done now."


@FULL
@pytest.mark.parametrize("program", PACKAGES)
def test_a_logged_out_cli_says_how_to_log_in(bench, model, program):
    bench.sandbox.connect(model if program == "codex" else None, bench.port)
    if program == "codex":  # it asks its own service all the same, for which the scripted one stands in
        model.key = MODEL_KEY
        config = CODEX_CONFIG.format(url=model.url)
        bench.sandbox.configure(
            ".codex/config.toml", re.sub("env_key.*", "requires_openai_auth = true", config)
        )
    cause, message = bench.problem(bench.pin())
    assert cause == "login"
    assert f"Run `{program} " in message


@FULL
@pytest.mark.parametrize("program", PACKAGES)
def test_a_rate_limit_says_to_wait(bench, model):
    bench.sandbox.connect(model, bench.port, CLAUDE_CODE_MAX_RETRIES="0")
    model.otherwise = Fail(429)
    cause, message = bench.problem(bench.pin())
    assert cause == "rate_limit"
    assert "Wait and retry" in message


@FULL
@pytest.mark.parametrize("program", ["claude", "copilot"])
def test_a_rate_limit_that_the_cli_waits_out_is_shown(bench):
    task = bench.pin()
    bench.play(task, Fail(429, retry_after=1), "Done late.")
    assert "waiting out a rate limit" in json.dumps(bench.messages(task))


@FULL
@pytest.mark.parametrize("program", PACKAGES)
def test_a_cli_that_cannot_reach_our_tools_says_so(bench, model):
    bench.sandbox.connect(model)
    model.otherwise = Reply(["Let me see.", model.closed])
    cause, message = bench.problem(bench.pin())
    assert cause == "unreachable"
    assert "could not use Annotask's tools" in message


@pytest.mark.parametrize("program", CLAUDE_OR_ALL)
def test_a_cli_is_detected_with_its_login_and_models(bench, program):
    provider = f"{program}-local"

    def detected():
        return bench.user.get("agent/detect", params={**bench.user.params, "refresh": 1}).json()[provider]

    found = detected()
    assert (found["found"], found["binPath"]) == (True, str(bench.sandbox.bin / program))
    assert found["version"] == PACKAGES[program][0].rpartition("@")[2]
    assert found["loggedIn"] is {"claude": True, "codex": False, "opencode": True}.get(program)
    listing = bench.user.get("agent/models", params={**bench.user.params, "cli": provider}).json()
    names = [choice["id"] for choice in listing["models"]]
    known = {"claude": "sonnet", "codex": "gpt-6.3-astra", "opencode": "scripted/m2", "copilot": "gpt-5.5"}
    assert (names[0], listing["error"]) == ("", None)
    assert known[program] in names
    if program == "claude":
        bench.sandbox.connect(None)
        assert bench.get("agent/detect")[provider]["loggedIn"] is True
        assert detected()["hint"] == "Run `claude auth login` in a terminal."
