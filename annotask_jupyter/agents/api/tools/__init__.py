"""The tools that a run's mode allows."""

import os

from pydantic import ValidationError

from annotask_jupyter.agents.api.conversation import Result, Use
from annotask_jupyter.agents.api.job import Job
from annotask_jupyter.agents.api.tools import editing, reading, shell
from annotask_jupyter.agents.api.tools.operations import Operations
from annotask_jupyter.agents.api.tools.workspace import MAX_RESULT, LocalTool, Workspace
from annotask_jupyter.agents.provider import Mode
from annotask_jupyter.core.errors import AnnotaskError, explained, invalid_input
from annotask_jupyter.core.jsonio import Json

_LOCAL: dict[Mode, tuple[type[LocalTool], ...]] = {
    "plan": reading.TOOLS,
    "default": (*reading.TOOLS, *editing.TOOLS),
    "bypass": (*reading.TOOLS, *editing.TOOLS, *shell.TOOLS),
}


class Toolbox:
    def __init__(self, job: Job) -> None:
        environment = {name: value for name, value in os.environ.items() if value.strip() not in job.secrets}
        self._mode, self._workspace = job.mode, Workspace(job.folder.resolve(), environment)
        self._local = {tool.name: tool for tool in _LOCAL[job.mode]}
        self._operations = Operations(job.server_url)
        ours = [tool for tool in self._operations.describe() if tool["name"] not in job.withheld_tools]
        self.offered: list[Json] = [*(tool.describe() for tool in self._local.values()), *ours]

    def run(self, use: Use) -> Result:
        """A failure is a result too: the model can often put it right."""
        try:
            result = self._run(use)
        except ValidationError as error:
            result = Result(text=invalid_input(error).message, is_error=True)
        except (AnnotaskError, OSError) as error:
            result = Result(text=explained(error).message, is_error=True)
        if (extra := len(result.text) - 2 * MAX_RESULT) > 0:
            result.text = f"{result.text[:-extra]}\n({extra:,} more characters. Ask for less at a time.)"
        result.id, result.text = use.id, result.text if result.text.strip() else "(No output.)"
        return result

    def _run(self, use: Use) -> Result:
        if all(tool["name"] != use.name for tool in self.offered):
            raise AnnotaskError("not_found", f"There is no tool {use.name[:200]} in {self._mode} mode.")
        if isinstance(use.input, str):
            raise AnnotaskError("invalid_json", "The arguments were not a JSON object, so nothing was done.")
        if use.name not in self._local:
            return self._operations.call(use.name, use.input)
        # Models send null for an argument that they mean to leave out.
        given = {name: value for name, value in use.input.items() if value is not None}
        answer = self._local[use.name].model_validate(given).run(self._workspace)
        return Result(text=answer) if isinstance(answer, str) else answer
