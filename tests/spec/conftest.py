import os
import sys
from contextlib import contextmanager

import pytest

from tests.spec.contract import Contract
from tests.spec.listed import ROUTES
from tests.support import x
from tests.support.github import server_with_github

AGENT = """
import sys
if "--version" in sys.argv:
    sys.exit(print("2.1.0"))
print("ready", flush=True)
print("careful", file=sys.stderr, flush=True)
if "--wait" in sys.argv:
    __import__("time").sleep(300)
for line in open("/dev/tty") if sys.stdout.isatty() else sys.stdin:
    print("heard", line.strip(), flush=True)
"""


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    """Its `claude` repeats what it is told, and its home folder is `server.home`."""
    home = tmp_path_factory.mktemp("spec-home")
    (program := home / "bin/claude").parent.mkdir()
    program.write_text(f"#!{sys.executable} -IS\n{AGENT}")
    program.chmod(0o755)
    with pytest.MonkeyPatch.context() as patch, x.stand_in() as posts:
        posts.posts.append(x.post(1))
        patch.setenv("OCTOGENT_X_API_BASE_URL", posts.url)
        patch.setenv("PATH", str(program.parent), prepend=os.pathsep)
        patch.setenv("HOME", str(home))
        with server_with_github() as server:
            server.home = home
            yield server


@pytest.fixture(scope="module")
def document(shared_server):
    return shared_server.user.get("openapi.json").raise_for_status().json()


@pytest.fixture
def api(site, document):
    return Contract(site, document)


@pytest.fixture
def covering(api):
    """`with covering(part):` must call every route that `ROUTES` lists for that part."""

    @contextmanager
    def cover(part):
        yield
        assert ROUTES[part].keys() - api.called == set()

    return cover
