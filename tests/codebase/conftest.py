import pytest

from annotask_jupyter.codebase.index.service import code_of


@pytest.fixture
def indexed(desk):
    """Writes the files of a dict, and gives the project's `Code`."""

    def write(files):
        for path, content in files.items():
            desk.write(path, content)
        return code_of(desk.project)

    return write
