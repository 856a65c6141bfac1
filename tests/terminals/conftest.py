import pytest

from tests.terminals.agents import agent_server


@pytest.fixture(scope="module")
def served():
    with agent_server() as running:
        yield running
