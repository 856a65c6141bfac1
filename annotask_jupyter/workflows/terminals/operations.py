"""Making and deleting terminals."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from pydantic import Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.callers import Mode
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model, Ok, Stored
from annotask_jupyter.core.names import Name
from annotask_jupyter.core.operations import Call, octogent_route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import prompts, worktrees
from annotask_jupyter.deck.worktree_model import Worktree
from annotask_jupyter.terminals import records
from annotask_jupyter.terminals.manager import Terminals
from annotask_jupyter.terminals.model import (
    AgentProvider,
    NameOrigin,
    Record,
    Terminal,
    TerminalRef,
    Title,
    WorkspaceMode,
    timestamp,
)
from annotask_jupyter.workflows.runs.choosing import check_cap
from annotask_jupyter.workflows.terminals.git_operations import refuse_if_a_tasks

MAX_CHILDREN, MAX_RECORDS = 9, 256
_BRIEFING = "tentacle-context-init"


class CreateTerminal(Model):
    name: Title | None = None
    nameOrigin: NameOrigin | None = None
    workspaceMode: WorkspaceMode = "shared"
    agentProvider: AgentProvider = "claude-code"
    permissionMode: Mode = "default"
    terminalId: Name | None = None
    """If it is taken, the lowest free `terminal-N` is used."""
    tentacleId: Name | None = None
    worktreeId: Name | None = None
    """For the new worktree. The default is the terminal's id."""
    joinWorktree: Name | None = None
    """Work in this worktree, which exists, and make none."""
    parentTerminalId: Name | None = None
    initialPrompt: str = ""
    """With one, the agent starts at once. Otherwise it starts with its first client."""
    start: bool = False
    """Start at once even without a prompt. One that cannot start is not kept."""
    promptTemplate: str = ""
    """The name of a prompt, which is used in place of `initialPrompt`."""
    promptVariables: dict[str, str] = Field(default_factory=dict)
    autoRenamePromptContext: str = ""


class CreatedTerminal(Terminal):
    initialPrompt: str | None = None


class DeleteTerminal(TerminalRef):
    force: bool = False
    """Remove a worktree that has uncommitted or unmerged work, which is kept under a recovery ref."""


def _promised_ids(project: Project) -> set[str]:
    """Of terminals that are being made: a record appears only once its worktree is there."""
    return set()


def _check_limits(known: dict[str, Record], args: CreateTerminal) -> None:
    if len(known) >= MAX_RECORDS:
        raise AnnotaskError("too_many_terminals", f"There are {MAX_RECORDS} terminals. Prune the ended ones.")
    if parent := args.parentTerminalId:
        records.find(known, parent, "parentTerminalId")
        if sum(one.parentTerminalId == parent for one in known.values()) >= MAX_CHILDREN:
            message = f"parentTerminalId: {parent} has {MAX_CHILDREN} children. Delete one first."
            raise AnnotaskError("too_many_terminals", message)


@contextmanager
def _free_id(project: Project, args: CreateTerminal) -> Iterator[str]:
    promised = project.service(_promised_ids)
    with project.lock():
        known = records.read(project)
        _check_limits(known, args)
        taken = known.keys() | promised
        # A pruned terminal leaves its worktree, which keeps the id.
        numbered = (f"terminal-{number}" for number in count(1))
        free = next(one for one in numbered if one not in taken and not worktrees.is_taken(project, one))
        terminal_id = args.terminalId if args.terminalId and args.terminalId not in taken else free
        promised.add(terminal_id)
    try:
        yield terminal_id
    finally:
        with project.lock():
            promised.discard(terminal_id)


def _prompt(project: Project, args: CreateTerminal, terminal_id: str) -> str:
    if not args.promptTemplate:
        return args.initialPrompt
    ours = {"terminalId": terminal_id} | ({"tentacleId": args.tentacleId} if args.tentacleId else {})
    return prompts.filled(project, args.promptTemplate, ours | args.promptVariables)


def _workplace(
    project: Project, args: CreateTerminal, terminal_id: str, folder: Path | None, undo: ExitStack
) -> Worktree | None:
    if folder:
        return next((one for one in worktrees.listed(project) if folder.is_relative_to(one.path)), None)
    if args.joinWorktree:
        refuse_if_a_tasks(worktree := worktrees.get(project, args.joinWorktree))
        return worktree
    if args.workspaceMode == "shared":
        return None
    worktree = worktrees.create(project, args.worktreeId or terminal_id)
    undo.callback(worktrees.remove, project, worktree.id, force=True)
    return worktree


def _register(project: Project, args: CreateTerminal, folder: Path | None, task_id: str | None) -> Record:
    check_cap(args.permissionMode, "permissionMode: this mode")
    if args.agentProvider == "shell" and (args.initialPrompt or args.promptTemplate):
        field = "promptTemplate" if args.promptTemplate else "initialPrompt"
        raise AnnotaskError("validation_failed", f"{field}: a shell would run it. Choose an agent.")
    with _free_id(project, args) as terminal_id, ExitStack() as undo:
        prompt = _prompt(project, args, terminal_id)
        worktree = _workplace(project, args, terminal_id, folder, undo)
        title = terminal_id if terminal_id == args.terminalId else terminal_id.capitalize().replace("-", " ")
        record = Record(
            terminalId=terminal_id,
            tentacleId=args.tentacleId or terminal_id,
            tentacleName=args.name or title,
            nameOrigin=args.nameOrigin or ("user" if args.name else "generated"),
            workspaceMode="worktree" if worktree else "shared",
            worktreeId=worktree.id if worktree else None,
            folder=str(folder or (worktree.folder if worktree else project.root)),
            taskId=task_id,
            createdAt=timestamp(),
            prompt=prompt,
            awaitsBriefing=args.promptTemplate == _BRIEFING,
            **args.model_dump(
                include={"agentProvider", "permissionMode", "parentTerminalId", "autoRenamePromptContext"}
            ),
            **records.entering("registered"),
        )
        with records.editing(project) as known:
            _check_limits(known, args)
            if known.setdefault(terminal_id, record) is not record:
                raise AnnotaskError("conflict", f"Another server has just made {terminal_id}. Try again.")
        undo.pop_all()
    return record


async def _make(
    project: Project, args: CreateTerminal, folder: Path | None = None, task_id: str | None = None
) -> tuple[Record, str]:
    """With its prompt, which a record forgets as it starts."""
    terminals = project.service(Terminals)
    terminals.check_room()
    record = await project.in_thread(_register, project, args, folder, task_id)
    project.events.emit("terminal-created", {"snapshot": terminals.shown(record)})
    try:
        starts_now = args.start or record.prompt
        return await terminals.start(record.terminalId) if starts_now else record, record.prompt
    except AnnotaskError:
        await terminals.end(record.terminalId, "operator_stop")
        await terminals.forget([record.terminalId])
        if record.worktreeId and not (folder or args.joinWorktree):
            await project.in_thread(worktrees.remove, project, record.worktreeId, True)
        raise


async def create_terminal(
    project: Project, args: CreateTerminal, folder: Path | None = None, task_id: str | None = None
) -> Record:
    """With `folder`, it works there and makes no worktree. One that cannot start leaves nothing."""
    return (await _make(project, args, folder, task_id))[0]


def _left_empty(project: Project, known: dict[str, Record], doomed: list[Record]) -> list[Worktree]:
    """The worktrees that go with these terminals. A task's stays for its review."""
    staying = {one.worktreeId for one in known.values() if one not in doomed or one.taskId}
    leaving = {one.worktreeId for one in doomed} - staying
    found = (worktrees.find(project, worktree_id) for worktree_id in sorted(filter(None, leaving)))
    return [worktree for worktree in found if worktree and not worktree.task_id]


async def delete_terminal(project: Project, terminal_id: str, *, force: bool = False) -> None:
    terminals = project.service(Terminals)
    known = await project.in_thread(records.read, project)
    doomed = records.with_descendants(known, terminal_id)
    emptied = await project.in_thread(_left_empty, project, known, doomed)
    # Before anything stops, so that a refusal leaves the agents at work. Removal looks again.
    for worktree in () if force else emptied:
        await project.in_thread(worktrees.check_removable, project, worktree)
    for record in doomed:
        await terminals.end(record.terminalId, "operator_stop")
    for worktree in emptied:
        await project.in_thread(worktrees.remove, project, worktree.id, force)
    if doomed:
        await terminals.forget([record.terminalId for record in doomed])


@operation(
    "terminals.create",
    access="user",
    live=True,
    own_origin=True,
    route=octogent_route("POST", "terminals", 201),
)
async def create(call: Call, args: CreateTerminal) -> Stored[CreatedTerminal]:
    """Make a terminal for an agent or a shell."""
    record, prompt = await _make(call.project, args)
    shown = call.project.service(Terminals).shown(record)
    return Stored(jsonio.encode(shown | ({"initialPrompt": prompt} if prompt else {})))


@operation(
    "terminals.delete",
    access="user",
    live=True,
    own_origin=True,
    route=octogent_route("DELETE", "terminals/{terminal_id}", 204),
)
async def delete(call: Call, args: DeleteTerminal) -> Ok:
    """Stop and forget a terminal and its descendants, and remove their worktrees."""
    await delete_terminal(call.project, args.terminal_id, force=args.force)
    return Ok()
