"""What the interface shows, and how wide. The project keeps it, so every window and host is the same."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, field_validator

from annotask_jupyter.core import documents, jsonio
from annotask_jupyter.core.models import Empty, Model, Stored
from annotask_jupyter.core.operations import Call, octogent_route, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.terminals import records

_MAX_ENTRIES = 1000
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Id = Annotated[str, Field(max_length=200)]
Ids = Annotated[list[Id], Field(max_length=_MAX_ENTRIES)]
Sound = Literal["soft-chime", "retro-beep", "double-beep", "bell", "pop", "silent"]


class UiState(Model):
    """Keys that were never set are left out."""

    model_config = ConfigDict(strict=True)

    isAgentsSidebarVisible: bool | None = None
    isActiveAgentsSectionExpanded: bool | None = None
    isRuntimeStatusStripVisible: bool | None = None
    isMonitorVisible: bool | None = None
    isBottomTelemetryVisible: bool | None = None
    isCodexUsageVisible: bool | None = None
    isClaudeUsageVisible: bool | None = None
    isCommitsVisible: bool | None = None
    isCodexUsageSectionExpanded: bool | None = None
    isClaudeUsageSectionExpanded: bool | None = None
    activePrimaryNav: Annotated[int, Field(ge=1)] | None = None
    sidebarWidth: Positive | None = None
    canvasTerminalsPanelWidth: Positive | None = None
    terminalInactivityThresholdMs: Positive | None = None
    canvasOpenTerminalIds: Ids | None = None
    canvasOpenTentacleIds: Ids | None = None
    minimizedTerminalIds: Ids | None = None
    terminalWidths: Annotated[dict[Id, Positive], Field(max_length=_MAX_ENTRIES)] | None = None
    terminalCompletionSound: Sound | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _not_null(cls, value: Any) -> Any:
        if value is None:
            raise ValueError("may be left out, but not null")
        return value


def _file(project: Project) -> Path:
    return project.store / "ui-state.json"


def _current(project: Project, changes: UiState) -> dict[str, Any]:
    state = documents.read_model(_file(project), UiState).model_dump(exclude_none=True)
    state |= changes.model_dump(exclude_none=True)
    minimized, widths = state.get("minimizedTerminalIds"), state.get("terminalWidths")
    known = records.read(project) if minimized or widths else {}
    if minimized:
        state["minimizedTerminalIds"] = [one for one in minimized if one in known]
    if widths:
        state["terminalWidths"] = {one: width for one, width in widths.items() if one in known}
    return state


@operation("ui_state.get", access="user", route=octogent_route("GET", "ui-state"))
def get_state(call: Call, args: Empty) -> Stored[UiState]:
    """The saved layout, without the widths and minimised states of terminals that are gone."""
    return Stored(jsonio.encode(_current(call.project, UiState())))


@operation("ui_state.update", access="user", route=octogent_route("PATCH", "ui-state"))
def update_state(call: Call, args: UiState) -> Stored[UiState]:
    """Replace the keys that are given, and return the whole layout."""
    with call.project.lock():
        state = _current(call.project, args)
        documents.write_json(_file(call.project), state)
        call.project.events.emit("ui-state:updated", state)
    return Stored(jsonio.encode(state))
