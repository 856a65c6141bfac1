"""Every operation. HTTP routes, MCP tools, CLI commands and the reference are made from this list."""

from annotask_jupyter.agents import catalog, personas, playbooks, settings
from annotask_jupyter.agents.api import connections
from annotask_jupyter.apps import mounts, suggestions
from annotask_jupyter.apps import operations as apps
from annotask_jupyter.codebase import fingerprint, packages, settling
from annotask_jupyter.codebase.bindings import operations as bindings
from annotask_jupyter.codebase.components import operations as components
from annotask_jupyter.codebase.data import operations as data
from annotask_jupyter.codebase.endpoints import operations as endpoints
from annotask_jupyter.codebase.index import operations as index
from annotask_jupyter.codebase.schemas import operations as schemas
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Stored
from annotask_jupyter.core.operations import Call, Operation, Route, RunRights, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import operations as deck
from annotask_jupyter.deck import prompt_operations, todo_operations, vault
from annotask_jupyter.design import placement, report, spec, token_edits, wireframe, wireframe_pictures
from annotask_jupyter.insights import operations as usage
from annotask_jupyter.insights.conversations import operations as conversations
from annotask_jupyter.insights.github import operations as github
from annotask_jupyter.insights.limits import operations as limits
from annotask_jupyter.insights.logs import operations as heatmap
from annotask_jupyter.insights.monitor import operations as monitor
from annotask_jupyter.notebooks import grant, reading, tabs
from annotask_jupyter.review import code_context, findings, replay, verify
from annotask_jupyter.review import operations as review
from annotask_jupyter.tasks import messages, screenshots, sidecars
from annotask_jupyter.tasks import operations as tasks
from annotask_jupyter.terminals import channel_operations, hooks
from annotask_jupyter.terminals import operations as terminals
from annotask_jupyter.workflows import (
    app_errors,
    cell_runs,
    cells,
    checks,
    data_context,
    health,
    hosting,
    openapi,
    performance,
    removal,
    todos,
    ui_state,
)
from annotask_jupyter.workflows.code_intel import operations as code_intel
from annotask_jupyter.workflows.design_session import operations as design_session
from annotask_jupyter.workflows.init import operations as init
from annotask_jupyter.workflows.isolation import operations as isolation
from annotask_jupyter.workflows.isolation import trial_operations
from annotask_jupyter.workflows.mirror import operations as mirror
from annotask_jupyter.workflows.runs import operations as runs
from annotask_jupyter.workflows.setup import operations as setup
from annotask_jupyter.workflows.swarms import operations as swarms
from annotask_jupyter.workflows.terminals import git_operations, worktree_operations
from annotask_jupyter.workflows.terminals import operations as terminal_making


def _encoded_document(project: Project) -> bytes:
    return jsonio.encode(openapi.document(OPERATIONS))


@operation("openapi", access="agent", route=Route("GET", "openapi.json"))
def describe(call: Call, args: Empty) -> Stored[Json]:
    """This API, as an OpenAPI 3.1 document."""
    return Stored(call.project.service(_encoded_document))


OPERATIONS: tuple[Operation, ...] = (
    *health.OPERATIONS,
    *hosting.OPERATIONS,
    *tasks.OPERATIONS,
    *removal.OPERATIONS,
    *mirror.OPERATIONS,
    *screenshots.OPERATIONS,
    *sidecars.OPERATIONS,
    *messages.OPERATIONS,
    *code_context.OPERATIONS,
    *review.OPERATIONS,
    *findings.OPERATIONS,
    *replay.OPERATIONS,
    *verify.OPERATIONS,
    *checks.OPERATIONS,
    *reading.OPERATIONS,
    *cells.OPERATIONS,
    *cell_runs.OPERATIONS,
    *tabs.OPERATIONS,
    *grant.OPERATIONS,
    *spec.OPERATIONS,
    *token_edits.OPERATIONS,
    *report.OPERATIONS,
    *wireframe.OPERATIONS,
    *wireframe_pictures.OPERATIONS,
    *placement.OPERATIONS,
    *design_session.OPERATIONS,
    *performance.OPERATIONS,
    *apps.OPERATIONS,
    *app_errors.OPERATIONS,
    *mounts.OPERATIONS,
    *suggestions.OPERATIONS,
    *endpoints.OPERATIONS,
    *schemas.OPERATIONS,
    *fingerprint.OPERATIONS,
    *settling.OPERATIONS,
    *usage.OPERATIONS,
    *heatmap.OPERATIONS,
    *limits.OPERATIONS,
    *github.OPERATIONS,
    *index.OPERATIONS,
    *packages.OPERATIONS,
    *data.OPERATIONS,
    *data_context.OPERATIONS,
    *bindings.OPERATIONS,
    *components.OPERATIONS,
    *settings.OPERATIONS,
    *catalog.OPERATIONS,
    *connections.OPERATIONS,
    *runs.OPERATIONS,
    *isolation.OPERATIONS,
    *trial_operations.OPERATIONS,
    *personas.OPERATIONS,
    *playbooks.OPERATIONS,
    *prompt_operations.OPERATIONS,
    *ui_state.OPERATIONS,
    *init.OPERATIONS,
    *setup.OPERATIONS,
    *monitor.OPERATIONS,
    *deck.OPERATIONS,
    *vault.OPERATIONS,
    *todo_operations.OPERATIONS,
    *todos.OPERATIONS,
    *terminal_making.OPERATIONS,
    *git_operations.OPERATIONS,
    *worktree_operations.OPERATIONS,
    *terminals.OPERATIONS,
    *channel_operations.OPERATIONS,
    *conversations.OPERATIONS,
    *swarms.OPERATIONS,
    *hooks.OPERATIONS,
    *code_intel.OPERATIONS,
    describe,
)


def writing_tools(task_id: str | None) -> tuple[str, ...]:
    """The MCP tools that are closed to an agent which only plans."""
    plan = RunRights(is_read_only=True, task_id=task_id)
    return tuple(one.tool.name for one in OPERATIONS if one.tool and one.is_closed_to(plan))
