import os
import secrets
import sys
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from tests.support.installing import run_installer
from tests.support.isolation import DEVELOPERS_VARIABLES, path_without_agents
from tests.support.ports import free_port
from tests.support.projects import Desk
from tests.support.server import JupyterServer

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=int(os.environ.get("ANNOTASK_EXAMPLES", "40")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """Tests and the programs they start see none of the developer's settings, servers, agents or keys."""
    home = tmp_path_factory.mktemp("home")
    # The runtime folder holds kernels' socket files, whose paths must be short.
    with pytest.MonkeyPatch.context() as patch, TemporaryDirectory(dir="/tmp") as runtime:
        for name in [name for name in os.environ if name.startswith(DEVELOPERS_VARIABLES)]:
            patch.delenv(name)
        patch.setenv("PATH", path_without_agents(tmp_path_factory.mktemp("path")))
        patch.setenv("HOME", str(home))
        # So that a test which forgets X's stand-in cannot reach the real service.
        patch.setenv("OCTOGENT_X_API_BASE_URL", f"http://127.0.0.1:{free_port()}")
        for name in ("DATA", "CONFIG"):
            patch.setenv(f"JUPYTER_{name}_DIR", str(home / name.lower()))
        patch.setenv("JUPYTER_RUNTIME_DIR", runtime)
        (home / "config").mkdir()
        # Jupyter picks a kernel's ports long before the kernel binds them, and another test can take one.
        (home / "config/jupyter_config.json").write_text('{"KernelManager": {"transport": "ipc"}}')
        yield home


@pytest.fixture
def root(tmp_path):
    """An empty project folder, with a space and an accent in its name."""
    folder = tmp_path / "café project"
    folder.mkdir()
    return folder


@pytest.fixture
def desk(root):
    opened = Desk(root)
    yield opened
    opened.close()


@pytest.fixture
def server(root):
    """A server of the test's own on `root`, under the base URL /user/a/."""
    with JupyterServer(root) as running:
        yield running


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    with JupyterServer(tmp_path_factory.mktemp("projects")) as running:
        yield running


@contextmanager
def _new_site(server):
    name = f"team/é {secrets.token_hex(4)}"
    (server.root / name).mkdir(parents=True)
    desk = Desk(server.root / name)
    desk.project.ensure_store()
    key = server.agent_key(name)
    with server.client(server.token, project=name) as user, server.client(key) as agent:
        yield SimpleNamespace(server=server, name=name, desk=desk, user=user, agent=agent, key=key)
    desk.close()


@pytest.fixture
def site(shared_server):
    """A new project on a server that holds many. `desk` works on it from this process."""
    with _new_site(shared_server) as opened:
        yield opened


@pytest.fixture(scope="module")
def common_site(shared_server):
    """One `site` for all the rows of a table."""
    with _new_site(shared_server) as opened:
        yield opened


def installed_apart(tmp_path_factory, package):
    """Kept out of the environment, where it would change every other test's Lab."""
    folder = tmp_path_factory.mktemp(package)
    install = [sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable]
    plan = run_installer(*install, "--dry-run", package).stderr
    missing = [line.removeprefix(" + ") for line in plan.splitlines() if line.startswith(" + ")]
    run_installer(*install, "--no-deps", "--target", folder, *missing)
    return folder


@pytest.fixture(scope="session")
def collaboration_folder(tmp_path_factory):
    return installed_apart(tmp_path_factory, "jupyter-collaboration")


@pytest.fixture
def with_jupytext(tmp_path_factory, monkeypatch):
    """Servers that are started from here on have Jupytext."""
    folder = installed_apart(tmp_path_factory, "jupytext")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(folder / "etc/jupyter"))


@pytest.fixture
def collaboration(collaboration_folder, monkeypatch):
    """Servers that are started from here on have jupyter-collaboration."""
    monkeypatch.setenv("PYTHONPATH", str(collaboration_folder))
    monkeypatch.setenv("JUPYTER_PATH", str(collaboration_folder / "share/jupyter"))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(collaboration_folder / "etc/jupyter"))


def pytest_runtest_makereport(item, call):
    if os.environ.get("CI") and call.excinfo and call.excinfo.errisinstance(pytest.skip.Exception):
        pytest.exit(f"{item.nodeid} skipped, which CI does not allow", returncode=1)
