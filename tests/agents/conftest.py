from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from tests.agents.connecting import connect
from tests.agents.model import ScriptedModel
from tests.agents.staging import Stage, serve
from tests.support.server import JupyterServer


@dataclass
class Connected:
    server: JupyterServer
    root: Path
    user: httpx.Client
    """The reviewer's client. It names the project in its own `params`, which a request's would replace."""
    model: ScriptedModel


@pytest.fixture
def model():
    with ScriptedModel() as scripted:
        yield scripted


@pytest.fixture
def connected(shared_server, model):
    """A project of the test's own, whose runs go to `model` through `openai-compatible`."""
    root = shared_server.root / f"café {len(list(shared_server.root.iterdir()))}"
    root.mkdir()
    with shared_server.client(shared_server.token, project=root.name) as user:
        connect(user, model)
        yield Connected(shared_server, root, user, model)


@pytest.fixture(scope="session")
def stand_in_server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("stand-in")) as running:
        yield running


@pytest.fixture
def stage(stand_in_server):
    """A project of the test's own, whose runs go to the stand-in for Claude Code."""
    with closing(Stage(stand_in_server)) as staged:
        yield staged
