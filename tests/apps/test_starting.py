"""Suggested commands, and apps from Python."""

import shutil
import sys

import pytest

from annotask_jupyter import Workbench
from tests.apps.driver import ECHO
from tests.support.projects import refused
from tests.support.server import wait_for


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        (
            {"package.json": '\ufeff{"scripts": {"start": "a", "dev": "vite"}}', "index.html": ""},
            ["npm run dev"],
        ),
        (
            {"my web/package.json": '{"scripts": {"serve": "x"}}', "yarn.lock": ""},
            ["cd 'my web' && yarn run serve"],
        ),
        ({"manage.py": "", ".venv/bin/python": ""}, [".venv/bin/python manage.py runserver"]),
        ({"main.py": "api = FastAPI()\r\n"}, ["python -m uvicorn main:api --reload"]),
        (
            {"app.py": "def create_app():\n    app = Flask(__name__)"},
            ["python -m flask --app app run --debug"],
        ),
        (
            {"é; x.py": "\ufeffimport streamlit as st"},
            ["python -m streamlit run 'é; x.py' --server.headless true"],
        ),
        ({"a.py": "app = Dash()", "b.py": "x.servable()"}, ["python a.py", "python -m panel serve b.py"]),
        ({"index.html": ""}, ["python -m http.server --bind 127.0.0.1 0"]),
        ({"package.json": "{", "util.py": "import flask", "node_modules/index.html": ""}, []),
    ],
)
def test_suggestions(desk, files, commands):
    for path, text in files.items():
        desk.write(path, text)
    assert [one["command"] for one in desk.user("apps.suggest")["suggestions"]] == commands
    assert not (desk.root / ".annotask").exists()


def test_an_app_from_python(apps):
    with Workbench(apps.server.root) as workbench:
        app = workbench.apps.start([*ECHO, "127.0.0.1"], mfe="shop")
        assert (app.state, app.mfe, workbench.apps.start([*ECHO, "127.0.0.1"], mfe="shop").id) == (
            "running",
            "shop",
            app.id,
        )
        workbench.apps.stop(app)
        assert workbench.apps.list() == []
        with refused("validation_failed", "(?s)exited with code 1.*no database"):
            workbench.apps.start([sys.executable, "-c", "exit('no database')"])


def test_a_hook_that_gives_up_is_reported_once(apps):
    line = "annotask: dash 99.0 is not stamped: unknown version"
    app = apps.start(
        [sys.executable, "-c", f"print({line!r}, {line!r}, sep='\\n'); input()"], until="starting"
    )
    assert wait_for(lambda: apps.log(app)["app"]["notices"]) == [line.removeprefix("annotask: ")]
    apps.stop(app)


NODE_SERVER = "require('http').createServer((_, reply) => reply.end()).listen(0, '127.0.0.1')"


@pytest.mark.parametrize(
    ("prefix", "notices"), [([], []), (["env", "NODE_OPTIONS=--no-warnings"], ["node is not stamped"])]
)
def test_a_script_that_replaces_node_options_is_reported(apps, prefix, notices):
    app = apps.start([*prefix, "node", "-e", NODE_SERVER])
    assert [notice.split(":")[0] for notice in apps.log(app)["app"].get("notices") or []] == notices
    apps.stop(app)


@pytest.mark.full
@pytest.mark.parametrize("runtime", ["bun", "deno"])
def test_a_server_on_another_javascript_runtime_is_reported(apps, tmp_path, runtime):
    """They are known by their program's name, so Node stands in for them."""
    program = shutil.copy(shutil.which("node"), tmp_path / runtime)
    app = apps.start([str(program), "-e", NODE_SERVER])
    assert apps.log(app)["app"]["notices"] == [f"{runtime} is not stamped: only Node.js is supported"]
    apps.stop(app)
