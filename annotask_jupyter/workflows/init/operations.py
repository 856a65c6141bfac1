"""The init wizard's operations. The draft is in the server's memory until it is committed."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from annotask_jupyter.agents import personas
from annotask_jupyter.core.models import Empty
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.design.spec import SPEC_FILE
from annotask_jupyter.workflows.init.model import (
    CommitInit,
    CommitPlan,
    InitState,
    ScanTarget,
    ScanTargets,
    StartInit,
)

if TYPE_CHECKING:
    from annotask_jupyter.workflows.init.wizard import Wizard


def _wizard(call: Call) -> "Wizard":
    from annotask_jupyter.workflows.init.wizard import Wizard  # it brings the parsers

    return call.project.service(Wizard)


def _target(path: Path) -> ScanTarget:
    with suppress(FileNotFoundError):
        return ScanTarget(exists=True, mtime=path.stat().st_mtime * 1000)
    return ScanTarget(exists=False, mtime=None)


@operation("init.state", access="user", live=True, route=Route("GET", "init/state"))
def get_state(call: Call, args: Empty) -> InitState:
    """The init wizard's steps, and its draft once there is one."""
    return _wizard(call).state()


@operation("init.targets", access="user", route=Route("GET", "init/scan-targets"))
def get_targets(call: Call, args: Empty) -> ScanTargets:
    """Whether the design spec and the personas' directions exist, and when they last changed."""
    store = call.project.store
    return ScanTargets(designSpec=_target(store / SPEC_FILE), agentConfigs=_target(store / personas.FILE))


@operation("init.start", access="user", live=True, own_origin=True, route=Route("POST", "init/start"))
def start(call: Call, args: StartInit) -> InitState:
    """Start a scan for the framework, themes and design tokens, unless one is running. It saves nothing."""
    return _wizard(call).start(args)


@operation("init.cancel", access="user", live=True, route=Route("POST", "init/cancel"))
def cancel(call: Call, args: Empty) -> InitState:
    """Stop the scan and its agent. If the tokens were already found, they can still be reviewed."""
    return _wizard(call).cancel()


@operation("init.skip", access="user", live=True, route=Route("POST", "init/skip"))
def skip(call: Call, args: Empty) -> InitState:
    """Mark the project as initialized, and discard the draft."""
    return _wizard(call).skip()


@operation("init.preview", access="user", live=True, route=Route("POST", "init/preview"))
def preview(call: Call, args: CommitInit) -> CommitPlan:
    """What a commit with this body would create and replace."""
    return _wizard(call).preview(args)


@operation("init.commit", access="user", live=True, route=Route("POST", "init/commit"))
def commit(call: Call, args: CommitInit) -> InitState:
    """Save the reviewed design spec, style guide and directions."""
    return _wizard(call).commit(args)
