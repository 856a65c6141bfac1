"""What can be done to a terminal that exists. Making and deleting one is in workflows/terminals."""

from typing import Annotated

from pydantic import Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Empty, Model, Ok, Stored
from annotask_jupyter.core.operations import Call, Route, octogent_route, operation
from annotask_jupyter.terminals import records
from annotask_jupyter.terminals.live import LiveTerminal
from annotask_jupyter.terminals.manager import Terminals
from annotask_jupyter.terminals.model import AgentState, Record, Terminal, TerminalRef, Title
from annotask_jupyter.terminals.scrollback import plain

Columns = Annotated[int, Field(ge=20, le=1000)]
Rows = Annotated[int, Field(ge=10, le=1000)]


class RenameTerminal(TerminalRef):
    name: Title


class PrunedTerminals(Model):
    prunedTerminalIds: list[str]


class TerminalInput(TerminalRef):
    data: str
    """As typed: Enter is a carriage return."""


class ResizeTerminal(TerminalRef):
    cols: Columns
    rows: Rows


class ReadTerminal(TerminalRef):
    since: int = Field(0, ge=0)
    """The `end` of an earlier answer."""
    start: str = ""
    """That answer's `start`. If the terminal has been resumed since, all of its output is given."""
    wait: float = Field(0, ge=0, le=30)
    """Seconds to wait, if there is nothing new."""
    plain: bool = False
    """Leave out escape sequences and carriage returns."""


class TerminalOutput(Model):
    data: str
    start: str
    end: int
    isWhole: bool
    """False if it does not go on from `since`: output was lost, or the terminal was resumed."""
    isRunning: bool
    agentRuntimeState: AgentState | None


def shown(call: Call, record: Record) -> Stored[Terminal]:
    return Stored(jsonio.encode(call.project.service(Terminals).shown(record)))


async def _running(call: Call, terminal_id: str) -> LiveTerminal:
    terminals = call.project.service(Terminals)
    if not terminals.running(terminal_id):
        await terminals.start(terminal_id)
    if terminal := terminals.running(terminal_id):
        return terminal
    if (await terminals.get(terminal_id)).lifecycleState == "running":
        raise AnnotaskError("conflict", f"{terminal_id} runs on another Jupyter server. Use it there.")
    raise AnnotaskError("conflict", f"{terminal_id} is not running on this server. Resume it first.")


@operation("terminals.list", access="user", live=True, route=octogent_route("GET", "terminal-snapshots"))
async def list_terminals(call: Call, args: Empty) -> Stored[list[Terminal]]:
    """Every terminal, oldest first."""
    known = await call.project.in_thread(records.read, call.project)
    return Stored(jsonio.encode(list(map(call.project.service(Terminals).shown, known.values()))))


@operation(
    "terminals.rename", access="user", live=True, route=octogent_route("PATCH", "terminals/{terminal_id}")
)
async def rename(call: Call, args: RenameTerminal) -> Stored[Terminal]:
    """Give a terminal another name."""
    changes = {"tentacleName": args.name, "nameOrigin": "user"}
    return shown(call, await call.project.service(Terminals).update(args.terminal_id, changes))


def _control(action: str) -> Route:
    return octogent_route("POST", f"terminals/{{terminal_id}}/{action}")


@operation("terminals.stop", access="user", live=True, own_origin=True, route=_control("stop"))
async def stop(call: Call, args: TerminalRef) -> Stored[Terminal]:
    """Hang up on all that the terminal has started, and kill what is left after three seconds."""
    return shown(call, await call.project.service(Terminals).end(args.terminal_id, "operator_stop"))


@operation("terminals.kill", access="user", live=True, own_origin=True, route=_control("kill"))
async def kill(call: Call, args: TerminalRef) -> Stored[Terminal]:
    """Kill all that the terminal has started."""
    return shown(call, await call.project.service(Terminals).end(args.terminal_id, "operator_kill"))


@operation("terminals.resume", access="user", live=True, own_origin=True, route=_control("resume"))
async def resume(call: Call, args: TerminalRef) -> Stored[Terminal]:
    """Start an ended terminal again, in its agent's earlier session. Its prompt is not sent again."""
    return shown(call, await call.project.service(Terminals).start(args.terminal_id, resume=True))


@operation("terminals.prune", access="user", live=True, route=octogent_route("POST", "terminals/prune"))
async def prune(call: Call, args: Empty) -> PrunedTerminals:
    """Forget the terminals that have ended. Their worktrees and branches stay."""
    terminals = call.project.service(Terminals)
    known = await call.project.in_thread(records.read, call.project)
    for record in known.values():
        if record.lifecycleReason == "orphaned_process":
            await terminals.end(record.terminalId, "operator_stop")  # or nothing could stop it later
    return PrunedTerminals(prunedTerminalIds=await terminals.forget(known) if known else [])


@operation(
    "terminals.send",
    access="user",
    live=True,
    own_origin=True,
    route=Route("POST", "terminals/{terminal_id}/input"),
)
async def send(call: Call, args: TerminalInput) -> Ok:
    """Type into a terminal. One that has never run starts."""
    (await _running(call, args.terminal_id)).type(args.data)
    return Ok()


@operation("terminals.resize", access="user", live=True, own_origin=True, route=_control("resize"))
async def resize(call: Call, args: ResizeTerminal) -> Ok:
    """Set a terminal's size. One that has never run starts."""
    (await _running(call, args.terminal_id)).pty.resize(args.cols, args.rows)
    return Ok()


@operation("terminals.read", access="user", live=True, route=Route("GET", "terminals/{terminal_id}/output"))
async def read(call: Call, args: ReadTerminal) -> TerminalOutput:
    """A terminal's output, as far as its scrollback reaches."""
    terminals = call.project.service(Terminals)
    if not (terminal := terminals.live.get(args.terminal_id)):
        await terminals.get(args.terminal_id)
        return TerminalOutput(data="", start="", end=0, isWhole=True, isRunning=False, agentRuntimeState=None)
    is_same_start = args.start in ("", terminal.start_id)
    since = min(args.since, terminal.scrollback.end) if is_same_start else 0
    await terminal.wait_for_output(since, args.wait)
    data, end, is_running = terminal.scrollback.since(since), terminal.scrollback.end, terminal.is_running
    is_whole = is_same_start and len(data) == end - since
    data = data if is_whole else terminal.scrollback.replay()
    return TerminalOutput(
        data=await call.project.in_thread(plain, data) if args.plain else data,
        start=terminal.start_id,
        end=end,
        isWhole=is_whole,
        isRunning=is_running,
        agentRuntimeState=terminal.state if is_running else None,
    )
