"""Each example of the manual, on a project of its own, with the stand-ins for Claude Code and X."""

import os
import re
import shlex
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from traitlets.config import Config

from annotask_jupyter import Workbench
from annotask_jupyter.demo import copy_sample
from annotask_jupyter.server.extension import Annotask
from tests.agents.staging import DONE, Stage, serve
from tests.cli.program import ANNOTASK, Cli
from tests.manual.pages import examples
from tests.support import notebooks, sketches, x
from tests.support.ports import free_port
from tests.support.projects import Desk

LIST = """\
import { Button } from './Button'
export function useUsers() { return fetch('/api/users') }
export function List() {
  const users = useUsers()
  return <Button label={users.length}>Show</Button>
}
"""


def runnable(language):
    return [
        pytest.param(one.code, id=one.place, marks=[pytest.mark.full] if one.marker == "slow" else [])
        for one in examples()
        if one.language == language and not one.marker.startswith("not run")
    ]


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    with x.stand_in() as posts, pytest.MonkeyPatch.context() as patch:
        patch.setenv("OCTOGENT_X_API_BASE_URL", posts.url)
        patch.setattr("getpass.getpass", lambda: x.TOKEN)
        with serve(tmp_path_factory.mktemp("manual")) as running:
            yield running


@pytest.fixture
def desk(shared_server, monkeypatch):
    """The sample app, with the other things that examples name."""
    with closing(Stage(shared_server)) as stage, closing(Desk(stage.root)) as desk:
        stage.script(f'Path("result.txt").write_text("new"); {DONE}')
        copy_sample(stage.root)
        desk.write(".turns-of", str(stage.root))
        desk.write("src/List.jsx", LIST)
        desk.write("src/Button.jsx", "export const Button = ({ label }) => <button>{label}</button>\n")
        notebooks.save(desk, notebooks.code("total = 1"), path="sales.ipynb")
        desk.commit_all()
        desk.user("wireframes.put", **sketches.wireframe(sketches.swapped()))
        stage.server.agent_key(stage.root.name)
        monkeypatch.chdir(stage.root)
        monkeypatch.setenv("PATH", f"{Path(ANNOTASK).parent}{os.pathsep}{os.environ['PATH']}")
        yield desk


@pytest.mark.parametrize("code", runnable("python"))
def test_python(desk, code):
    with Workbench() as wb:
        task = wb.tasks.create("Round the total", file="app.py", line=1)
        wb.tasks.reply(task.id, "The rounding is off")
        names = {"wb": wb, "task": task, "c": Config()}
        exec(code, names)
        names["wb"].close()
    assert set(names["c"].Annotask) <= set(Annotask.class_traits(config=True))


@pytest.mark.parametrize("code", runnable("sh"))
def test_shell(desk, code, monkeypatch):
    task = desk.create(file="src/List.jsx", line=5)
    with desk.round(task):
        desk.write("src/List.jsx", LIST.replace("Show", "Show all"))
    if code.startswith("annotask run "):
        monkeypatch.setenv("FLASK_RUN_PORT", str(free_port()))
        with Cli(Path.cwd()).running(*shlex.split(code)[1:]) as app:
            app.await_text("__annotask/")
        return
    script = re.sub(r"\bID\b", task, code)
    done = subprocess.run(["sh", "-ec", script], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    # The code index reports a miss in its answer, and exits 0.
    assert '"error":' not in done.stdout
