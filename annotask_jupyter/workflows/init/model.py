"""The shapes of the init wizard."""

from typing import Annotated, Literal

from pydantic import Field

from annotask_jupyter.agents.provider import Effort, ProviderId
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.design.tokens import Category, SpecChange
from annotask_jupyter.tasks.model import TokenUsage

StepId = Literal[
    "framework", "themes", "agent-scan", "agent-configs", "components", "data-sources", "api-schemas"
]
StepStatus = Literal["pending", "running", "success", "error", "skipped"]
Prose = Annotated[str, Field(max_length=100_000)]


class InitStep(Model):
    id: StepId
    label: str
    status: StepStatus
    message: str | None = None
    startedAt: int | None = None
    finishedAt: int | None = None


class SetAside(Model):
    category: Category
    token: Json
    reason: str


class InitDraft(Model):
    spec: Json
    styleGuide: str
    styleGuideExists: bool
    designSpecExists: bool
    setAside: list[SetAside]
    """Tokens that are not in `spec`, and that the reviewer can bring back."""
    directions: dict[str, str]
    """What the agent suggests for each persona."""
    notes: list[str]
    """What was left out, and why."""


class InitUsage(TokenUsage):
    turns: int = 1


class InitState(Model):
    running: bool = False
    startedAt: int | None = None
    finishedAt: int | None = None
    committedAt: int | None = None
    result: Literal["success", "error", "cancelled", "awaiting_review"] | None = None
    error: str | None = None
    steps: list[InitStep]
    draft: InitDraft | None = None
    agentLines: list[str]
    agentCli: str | None = None
    tokenUsage: InitUsage | None = None


class StartInit(Model):
    skipAgentScan: bool = False
    """Do not let an agent refine the tokens and draft the style guide."""
    skipAgentConfigs: bool = False
    """Do not let an agent suggest directions for the personas."""
    skipComponents: bool = False
    skipDataSources: bool = False
    skipApiSchemas: bool = False
    requestedProviderId: ProviderId | None = None
    requestedModel: str | None = Field(default=None, max_length=200)
    requestedEffort: Effort | None = None


class CommitInit(Model):
    spec: Json | None = None
    """Default: the draft's."""
    styleGuide: Prose | None = None
    """Default: the draft's. A blank one is not written."""
    overwriteStyleGuide: bool = False
    directions: dict[str, Prose] = Field(default_factory=dict)
    """By persona id. The draft's suggestions are saved only when they are sent here."""
    basis: str | None = None
    """From `init.preview`. The commit is refused if the saved files have changed since."""


class FilePlan(Model):
    path: str
    action: Literal["create", "replace", "keep"]
    changes: list[SpecChange]


class CommitPlan(Model):
    files: list[FilePlan]
    basis: str


class ScanTarget(Model):
    exists: bool
    mtime: float | None


class ScanTargets(Model):
    designSpec: ScanTarget
    agentConfigs: ScanTarget
