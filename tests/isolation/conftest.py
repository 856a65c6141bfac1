import pytest

from tests.support.projects import numbered


@pytest.fixture
def desk(desk):
    """A repository with one commit."""
    desk.write("a.txt", numbered(20))
    desk.write("b.txt", numbered(20))
    desk.write(".gitignore", "out/\n")
    desk.commit_all()
    return desk
