"""The program that a terminal runs. An agent is the PTY's own process, so no prompt can land in a shell."""

import os
import shutil
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from annotask_jupyter.agents import settings
from annotask_jupyter.agents.clis import BY_PROGRAM, hooking, status_line
from annotask_jupyter.agents.clis.base import Cli, past_proxies
from annotask_jupyter.agents.provider import KEY_VARIABLE, Turn
from annotask_jupyter.core.callers import Caller, Mode, RunRights
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.place import Place
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights.limits.claude import StatusLine
from annotask_jupyter.terminals.hook_pipe import HookPipe
from annotask_jupyter.terminals.hooks import Hooks
from annotask_jupyter.terminals.live import LiveTerminal
from annotask_jupyter.terminals.manager import Program
from annotask_jupyter.terminals.model import AgentProvider, Record
from annotask_jupyter.terminals.scrollback import plain
from annotask_jupyter.terminals.tracking import Signs
from annotask_jupyter.workflows import keys
from annotask_jupyter.workflows.hosting import Hosting
from annotask_jupyter.workflows.isolation import places
from annotask_jupyter.workflows.redacting import known_secrets
from annotask_jupyter.workflows.remote import URL_VARIABLE
from annotask_jupyter.workflows.runs.choosing import check_cap

MAX_PROMPT_BYTES = 120_000


def _cli(provider: AgentProvider) -> Cli | None:
    return BY_PROGRAM.get(provider.removesuffix("-code"))


def check_ready(provider: AgentProvider, mode: Mode = "default") -> None:
    """Raises if the agent is not installed, or cannot hold the mode. It blocks."""
    check_cap(mode, f"permissionMode: {mode}")
    if cli := _cli(provider):
        cli.locate_for(mode)


def launch(project: Project, record: Record, stack: ExitStack) -> Program:
    check_cap(record.permissionMode, f"{record.terminalId}'s {record.permissionMode} mode")
    if not os.path.isdir(record.folder):
        raise AnnotaskError(
            "conflict", f"{record.terminalId}'s folder is gone: {record.folder}. Make a new terminal."
        )
    if not (cli := _cli(record.agentProvider)):
        # Only the user can open a shell, so it has no key and acts as the user, as Jupyter's own does.
        shell = os.environ.get("SHELL") or shutil.which("bash") or "/bin/sh"
        return Program([shell, "-i"], {"ANNOTASK_ROOT": str(project.root)})
    place = _place(project, record, stack)
    rights = RunRights(record.permissionMode == "plan", record.taskId)
    caller = Caller("agent", cli.label, run=rights, terminal=record.terminalId)
    key = stack.enter_context(project.service(keys.RunKeys).issued(caller, place))
    rights.secrets = (*known_secrets(project), key)
    stack.callback(_stop_work, rights)
    environment = {
        "ANNOTASK_ROOT": str(place.root if isinstance(place, Place) and place.task_id else project.root),
        KEY_VARIABLE: key,
        URL_VARIABLE: project.service(Hosting).local_url(),
    }
    # Not in /tmp, where another agent's sandbox may write, and so forge a hook or change a plugin.
    scratch = stack.enter_context(
        TemporaryDirectory(prefix="annotask-terminal-", dir=project.private, ignore_cleanup_errors=True)
    )
    turn = _turn(project, record, cli, Path(scratch))
    program = cli.locate_for(turn.mode)
    arguments, own = cli.in_terminal(turn, is_for_task=bool(record.taskId))
    pipe = stack.enter_context(closing(HookPipe(hooking.pipe_of(turn))))
    command = [program, *arguments]
    if turn.prompt and cli.takes_prompt_by == "stdin":
        command = hooking.with_prompt_as_input(turn, command)
    signs = Signs(
        cli.announces_start, cli.is_working, cli.hook_in, cli.takes_prompt_by == "paste", hooking.PLACEHOLDER
    )
    # The prompt is bound now, since the start takes it off the record.
    follow_hooks = partial(project.service(Hooks).follow, signs=signs, prompt=turn.prompt, pipe=pipe)
    status = None
    if record.agentProvider == "claude-code":
        status = stack.enter_context(closing(HookPipe(status_line.pipe_of(turn))))

    def follow(terminal: LiveTerminal) -> None:
        follow_hooks(terminal)
        if status:
            status.listen(StatusLine(project).hear, until=terminal.pty.exited)

    return Program(command, past_proxies(turn) | own | environment, follow)


def _place(project: Project, record: Record, stack: ExitStack) -> Project:
    """Whose files and kernels its key opens. From a worktree, they are never those of the user's folder."""
    if record.taskId or not record.worktreeId:
        return project.place_of(record.taskId) if record.taskId else project
    if of_task := places.with_id(project, record.worktreeId):
        return of_task
    place = stack.enter_context(closing(Place(project, Path(record.folder), record.worktreeId, task_id="")))
    for install in project.service(places.Places).on_open:
        install(place)
    return place


def _stop_work(rights: RunRights) -> None:
    for work in rights.work.copy():
        work.set()


def _turn(project: Project, record: Record, cli: Cli, scratch: Path) -> Turn:
    from annotask_jupyter.workflows.registry import writing_tools

    if len(record.prompt.encode()) > MAX_PROMPT_BYTES:
        advice = "Put the rest in a file, and name the file."
        raise AnnotaskError("validation_failed", f"initialPrompt: at most {MAX_PROMPT_BYTES} bytes. {advice}")
    usual = settings.read(project)
    return Turn(
        project=project,
        folder=Path(record.folder),
        scratch=scratch,
        instructions="",
        prompt=plain(record.prompt).strip(),
        mode=record.permissionMode,
        server_url=f"{project.service(Hosting).local_url()}/__annotask/",
        writing_tools=writing_tools(record.taskId),
        model=usual.models.get(cli.id, "").strip(),
        effort=usual.effort,
        session=record.agentSession,
    )
