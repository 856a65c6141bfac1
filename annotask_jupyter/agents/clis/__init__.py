"""The coding agents that the user has installed."""

from types import MappingProxyType

from annotask_jupyter.agents.clis.base import Cli
from annotask_jupyter.agents.clis.claude import Claude
from annotask_jupyter.agents.clis.codex import Codex
from annotask_jupyter.agents.clis.copilot import Copilot
from annotask_jupyter.agents.clis.opencode import Opencode

PROVIDERS: tuple[Cli, ...] = (Claude(), Codex(), Opencode(), Copilot())
BY_PROGRAM = MappingProxyType({cli.program: cli for cli in PROVIDERS})
