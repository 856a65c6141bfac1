"""The Node hooks: which commands they change, and that the app outlives their failures."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

from annotask_jupyter.apps import environment
from annotask_jupyter.apps.log import Log
from annotask_jupyter.apps.process import ProcessGroup
from tests.browser.frameworks.js_projects import add_app, node_modules  # noqa: F401
from tests.support.ports import free_port
from tests.support.server import wait_for

CARD_STAMP = "web/src/Card.jsx"


def variables(root, **changes):
    return environment.app_environment(os.environ, root, root, None) | changes


def run(root, *command, cwd=None, **changes):
    done = subprocess.run(
        command, cwd=cwd or root, env=variables(root, **changes), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def ask(root, **changes):
    """Two questions from Node, as a plugin asks them."""
    (root / "App.jsx").write_text("\n<p>é</p>", encoding="utf-8")
    script = f"""
        const {{ stamp }} = require({json.dumps(str(environment.HOOKS / "node/stamper.cjs"))});
        const tool = {{ name: 'vite', version: '8.0.0' }};
        const one = () => stamp(tool, process.cwd() + '/App.jsx', '\\n<p>é</p>');
        one().then(async (first) => console.log(JSON.stringify([first, await one()])));
    """
    done = run(root, "node", "-e", script, **changes)
    return json.loads(done.stdout), done.stderr


def test_node_gets_stamps_from_an_install_whose_path_has_spaces(root, monkeypatch):
    hooks = shutil.copytree(environment.HOOKS, root.parent / 'my "own" tools/hooks')
    monkeypatch.setattr(environment, "HOOKS", hooks)
    monkeypatch.setenv("NODE_OPTIONS", "--title=mine")
    answers, errors = ask(root, PYTHONHOME="/nowhere")
    assert ['data-annotask-line="2"' in answer and "é" in answer for answer in answers] == [True, True]
    assert errors == ""
    assert run(root, "node", "-p", "process.title").stdout == "mine\n"


@pytest.mark.parametrize(
    ("python", "reason"),
    [("/no/python", "ENOENT"), (sys.executable, "annotask_jupyter")],
    ids=["gone", "broken"],
)
def test_a_stamper_that_fails_says_so_once_and_leaves_the_source(root, python, reason):
    answers, errors = ask(root, ANNOTASK_STAMPER=json.dumps({"python": python, "path": ""}))
    assert answers == [None, None]
    (line,) = errors.splitlines()
    assert line.startswith("annotask: vite 8.0.0 is not stamped: ")
    assert reason in line


def install_program(root, name, version, script):
    folder = root / "node_modules" / name
    (folder / "bin").mkdir(parents=True)
    (folder / "package.json").write_text(json.dumps({"version": version}))
    (folder / f"bin/{name}.js").write_text(script)
    return folder / f"bin/{name}.js"


@pytest.mark.parametrize(("name", "reason"), [("vite", "only versions 4 to 8"), ("next", "only the vite")])
def test_an_unknown_tool_or_version_runs_as_it_is_with_a_notice(root, name, reason):
    program = install_program(root, name, "99.0.0", "console.log(...process.argv.slice(2))")
    done = run(root, "node", program, "dev", "--config", "mine.js")
    assert done.stdout == "dev --config mine.js\n"
    assert done.stderr.startswith(f"annotask: {name} 99.0.0 is not stamped: {reason}")


def test_a_dev_server_that_a_test_runner_starts_is_left_alone(root):
    vite = json.dumps(str(install_program(root, "vite", "99.0.0", "console.log('served')")))
    runner = install_program(root, "vitest", "4.0.0", f"require('child_process').fork({vite})")
    done = run(root, "node", runner)
    assert (done.stdout, done.stderr) == ("served\n", "")


@contextmanager
def serving(root, *command, folder=None, **changes):
    """Gives a function that fetches a path, and one that reads the log."""
    port, log = free_port(), Log()
    command = [*command, "--port", str(port), "--host", "127.0.0.1"]
    group = ProcessGroup(command, folder or root / "web", variables(root, **changes), log)

    def get(path):
        def answer():
            assert group.exit_code() is None, log.since(0)[0]
            try:
                return [httpx.get(f"http://127.0.0.1:{port}{path}", timeout=120, trust_env=False).text]
            except httpx.TransportError:
                return None

        return wait_for(answer, timeout=120)[0]

    try:
        yield get, lambda: log.since(0)[0]
    finally:
        group.stop()


def files_of(folder):
    return {
        path: path.read_bytes()
        for path in folder.glob("**/*")
        if path.is_file() and "node_modules" not in path.parts
    }


@pytest.mark.full
def test_vite_keeps_the_users_root_and_config_and_follows_its_edits(root, node_modules):  # noqa: F811
    web = add_app(root, "vite-react", node_modules)
    config = (web / "vite.config.js").rename(web / "my config.js")
    config.write_text(config.read_text().replace("{ plugins", "{ base: '/one/', plugins"))
    before = files_of(root)
    vite = web / "node_modules/.bin/vite"
    with serving(root, vite, "serve", "--strictPort", "web", "-c", "web/my config.js", folder=root) as (
        get,
        _,
    ):
        assert CARD_STAMP in get("/one/src/Card.jsx")
        assert "data-annotask" not in get("/one/src/Card.jsx?raw")
        assert files_of(root) == before
        config.write_text(config.read_text().replace("/one/", "/two/"))
        wait_for(lambda: CARD_STAMP in get("/two/src/Card.jsx"), timeout=60)


@pytest.mark.full
def test_vite_reports_a_syntax_error_at_its_line_with_no_stamps(root, node_modules):  # noqa: F811
    card = add_app(root, "vite-react", node_modules) / "src/Card.jsx"
    card.write_text(card.read_text().replace("{name}</h2>", "{name +}</h2>"))
    with serving(root, "npx", "vite") as (get, log):
        get("/src/Card.jsx")
        wait_for(lambda: "Card.jsx:4:" in log())
        assert "data-annotask" not in log()
        assert "web/src/App.tsx" in get("/src/App.tsx")


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("vite-react", "npm run build"),
        ("vite-vue", "npx vite --mode development build"),
        ("webpack-react", "npm run build -- --no-optimization-minimize"),
        ("webpack-vue", "npx webpack --mode development"),
    ],
)
def test_a_build_carries_no_stamps(root, node_modules, name, command):  # noqa: F811
    web = add_app(root, name, node_modules)
    run(root, *command.split(), cwd=web)
    built = b"".join(files_of(web / "dist").values())
    assert b"Ridge" in built
    assert b"data-annotask" not in built
    assert b"annotask?" not in built


@pytest.mark.full
def test_webpack_leaves_watched_output_and_its_disk_cache_unstamped(root, node_modules):  # noqa: F811
    web = add_app(root, "webpack-react", node_modules)
    config = web / "webpack.config.cjs"
    cache = "cache: { type: 'filesystem', idleTimeoutForInitialStore: 0, idleTimeoutAfterLargeChanges: 0 },"
    config.write_text(config.read_text().replace("entry:", f"{cache} entry:"))
    with serving(root, "npm", "run", "dev", "--") as (get, _):
        assert CARD_STAMP in get("/main.js")
        wait_for(lambda: list(web.glob("node_modules/.cache/webpack/*/index.pack")), timeout=60)
    log = Log()
    watcher = ProcessGroup(["npx", "webpack", "--watch", "--mode", "development"], web, variables(root), log)
    try:
        wait_for(lambda: "compiled" in log.since(0)[0], timeout=120)
    finally:
        watcher.stop()
    assert "Ridge" in (built := (web / "dist/main.js").read_text())
    assert "data-annotask" not in built


@pytest.mark.full
@pytest.mark.parametrize(("visits", "notices"), [(2, 1), (0, 0)])
def test_vite_started_through_its_api_says_so_once_it_serves(root, node_modules, visits, notices):  # noqa: F811
    add_app(root, "vite-react", node_modules)
    (root / "web/own.js").write_text(
        f"""
        import {{ createServer }} from 'vite';
        const options = {{ server: {{ host: '127.0.0.1', port: {free_port()} }}, logLevel: 'silent' }};
        const server = await (await createServer(options)).listen();
        for (let n = 0; n < {visits}; n++) await fetch(server.resolvedUrls.local[0]);
        process.exit(0);
        """
    )
    done = run(root, "node", "own.js", cwd=root / "web")
    assert done.stderr.count("is not stamped: it was started through its API") == notices
