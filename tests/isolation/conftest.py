import pytest

from tests.agents.conftest import stage, stand_in_server  # noqa: F401
from tests.support.projects import numbered


@pytest.fixture
def desk(desk):
    """A repository with one commit."""
    desk.write("a.txt", numbered(20))
    desk.write("b.txt", numbered(20))
    desk.write(".gitignore", "out/\n")
    desk.commit_all()
    return desk
