"""Making and deleting terminals."""

from itertools import count

from pydantic import Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model, Ok, Stored
from annotask_jupyter.core.names import Name
from annotask_jupyter.core.operations import Call, Mode, octogent_route, operation
from annotask_jupyter.core.project import Project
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

MAX_CHILDREN, MAX_RECORDS = 9, 256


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
    parentTerminalId: Name | None = None
    initialPrompt: str = ""
    """With one, the agent starts at once. Otherwise it starts with its first client."""
    promptTemplate: str = ""
    promptVariables: dict[str, str] = Field(default_factory=dict)
    autoRenamePromptContext: str = ""


class CreatedTerminal(Terminal):
    initialPrompt: str | None = None


class DeleteTerminal(TerminalRef):
    force: bool = False


def _register(project: Project, args: CreateTerminal) -> Record:
    check_cap(args.permissionMode, "permissionMode: this mode")
    if args.initialPrompt and args.agentProvider == "shell":
        raise AnnotaskError("validation_failed", "initialPrompt: a shell would run it. Choose an agent.")
    with records.editing(project) as known:
        if len(known) >= MAX_RECORDS:
            raise AnnotaskError(
                "too_many_terminals", f"There are {MAX_RECORDS} terminals. Prune the ended ones."
            )
        if parent := args.parentTerminalId:
            records.find(known, parent, "parentTerminalId")
            if sum(one.parentTerminalId == parent for one in known.values()) >= MAX_CHILDREN:
                message = f"parentTerminalId: {parent} has {MAX_CHILDREN} children. Delete one first."
                raise AnnotaskError("too_many_terminals", message)
        number = next(number for number in count(1) if f"terminal-{number}" not in known)
        wanted = args.terminalId if args.terminalId not in known else None
        terminal_id = wanted or f"terminal-{number}"
        known[terminal_id] = Record(
            terminalId=terminal_id,
            tentacleId=args.tentacleId or terminal_id,
            tentacleName=args.name or wanted or f"Terminal {number}",
            nameOrigin=args.nameOrigin or ("user" if args.name else "generated"),
            folder=str(project.root),
            createdAt=timestamp(),
            prompt=args.initialPrompt,
            **args.model_dump(
                include={"workspaceMode", "agentProvider", "permissionMode", "parentTerminalId"}
            ),
            **records.entering("registered"),
        )
    return known[terminal_id]


async def create_terminal(project: Project, args: CreateTerminal) -> Record:
    """A terminal that cannot start leaves no record."""
    terminals = project.service(Terminals)
    terminals.check_room()
    record = await project.in_thread(_register, project, args)
    project.events.emit("terminal-created", {"snapshot": terminals.shown(record)})
    try:
        return await terminals.start(record.terminalId) if record.prompt else record
    except AnnotaskError:
        await delete_terminal(project, record.terminalId)
        raise


async def delete_terminal(project: Project, terminal_id: str, *, force: bool = False) -> None:
    terminals = project.service(Terminals)
    doomed = records.with_descendants(await project.in_thread(records.read, project), terminal_id)
    for record in doomed:
        await terminals.end(record.terminalId, "operator_stop")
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
    shown = call.project.service(Terminals).shown(await create_terminal(call.project, args))
    return Stored(
        jsonio.encode(shown | ({"initialPrompt": args.initialPrompt} if args.initialPrompt else {}))
    )


@operation(
    "terminals.delete",
    access="user",
    live=True,
    own_origin=True,
    route=octogent_route("DELETE", "terminals/{terminal_id}", 204),
)
async def delete(call: Call, args: DeleteTerminal) -> Ok:
    """Stop and forget a terminal and its descendants."""
    await delete_terminal(call.project, args.terminal_id, force=args.force)
    return Ok()


OPERATIONS = (create, delete)
