"""Every operation. HTTP routes, MCP tools, CLI commands and the reference are made from this list."""

from importlib import import_module

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.callers import RunRights
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Stored
from annotask_jupyter.core.operations import Call, Operation, Route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.workflows import openapi

# The modules that declare operations, in the order of the reference page and of the MCP tools.
_MODULES = """
    workflows.health workflows.hosting tasks.operations workflows.removal workflows.mirror.operations
    tasks.screenshots tasks.sidecars tasks.messages review.code_context review.operations review.findings
    review.replay review.verify workflows.checks notebooks.reading workflows.cells workflows.cell_runs
    notebooks.tabs notebooks.grant design.spec design.token_edits design.report design.wireframe
    design.wireframe_pictures design.placement workflows.design_session.operations workflows.performance
    apps.operations workflows.app_errors apps.mounts apps.suggestions codebase.endpoints.operations
    codebase.schemas.operations codebase.fingerprint codebase.settling insights.operations
    insights.logs.operations insights.limits.operations insights.github.operations codebase.index.operations
    codebase.packages codebase.data.operations workflows.data_context codebase.bindings.operations
    codebase.components.operations agents.settings agents.catalog agents.api.connections
    workflows.runs.operations workflows.isolation.operations workflows.isolation.trial_operations
    agents.personas agents.playbooks deck.prompt_operations workflows.ui_state workflows.init.operations
    workflows.setup.operations insights.monitor.operations deck.operations deck.vault deck.todo_operations
    workflows.todos workflows.terminals.operations workflows.terminals.git_operations
    workflows.terminals.worktree_operations terminals.operations terminals.channel_operations
    insights.conversations.operations workflows.swarms.operations terminals.hooks
    workflows.code_intel.operations
"""


def _declared_in(name: str) -> list[Operation]:
    module = import_module(f"annotask_jupyter.{name}")
    found = (one for one in vars(module).values() if isinstance(one, Operation))
    return [one for one in found if one.run.__module__ == module.__name__]


def _encoded_document(project: Project) -> bytes:
    return jsonio.encode(openapi.document(OPERATIONS))


@operation("openapi", access="agent", route=Route("GET", "openapi.json"))
def describe(call: Call, args: Empty) -> Stored[Json]:
    """This API, as an OpenAPI 3.1 document."""
    return Stored(call.project.service(_encoded_document))


OPERATIONS = (*(one for name in _MODULES.split() for one in _declared_in(name)), describe)


def writing_tools(task_id: str | None) -> tuple[str, ...]:
    """The MCP tools that are closed to an agent which only plans."""
    plan = RunRights(is_read_only=True, task_id=task_id)
    return tuple(one.tool.name for one in OPERATIONS if one.tool and one.is_closed_to(plan))
