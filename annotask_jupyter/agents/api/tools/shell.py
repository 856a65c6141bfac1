"""Shell commands, which only `bypass` allows."""

import subprocess
import threading
from contextlib import suppress
from io import BufferedReader

from pydantic import Field

from annotask_jupyter.agents.api.conversation import Result
from annotask_jupyter.agents.api.tools.workspace import MAX_RESULT, LocalTool, Workspace, refusal


def _keep_tail(pipe: BufferedReader, tail: bytearray) -> None:
    with pipe:
        while chunk := pipe.read1():
            tail += chunk
            del tail[:-MAX_RESULT]


def _end_tree(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        top = psutil.Process(pid)
        for process in (top, *top.children(recursive=True)):
            with suppress(psutil.Error):
                process.kill()


class RunCommand(LocalTool):
    """Run a shell command in the project's folder, with no input. It gives the end of the output."""

    name = "run_command"
    command: str
    timeout_seconds: float = Field(default=120, gt=0, le=3600)

    def run(self, workspace: Workspace) -> Result:
        if "\0" in self.command:
            raise refusal("command: has a NUL character")
        # It stays in our process group, so that whatever ends the run ends it too.
        process = subprocess.Popen(
            self.command,
            shell=True,
            cwd=workspace.root,
            env=workspace.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        tail = bytearray()
        reader = threading.Thread(target=_keep_tail, args=(process.stdout, tail), daemon=True)
        reader.start()
        try:
            ending = f"Exit code {process.wait(self.timeout_seconds)}."
        except subprocess.TimeoutExpired:
            _end_tree(process.pid)
            ending = f"Stopped after {self.timeout_seconds:g} seconds."
        # A program left in the background keeps the pipe open.
        reader.join(1)
        return Result(text=f"{bytes(tail).decode(errors='replace')}\n{ending}", is_error=process.wait() != 0)


TOOLS = (RunCommand,)
