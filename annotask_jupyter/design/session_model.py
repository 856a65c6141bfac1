"""The shapes of the design session, its directions and its batches. Names and casing are upstream's."""

from typing import Literal

from pydantic import field_validator

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model
from annotask_jupyter.design.wireframe_model import (
    BlockFingerprint,
    BlockRect,
    Exact,
    InsertPosition,
    Name,
    Number,
    Revised,
    UsedAt,
    check_distinct,
)


class SessionChange(Exact):
    """A change of the live report, or a direction. Its other fields depend on `type`."""

    type: Name


class EntryAnchor(Exact):
    file: str
    line: Number
    targetTag: str | None = None
    component: str | None = None
    position: InsertPosition | None = None
    mfe: str | None = None


class EntryEvidence(Exact):
    classification: Literal["literal", "bound", "loop-literal", "unknown"]
    excerptHash: str | None = None
    loopCount: Number | None = None


class EntryState(Exact):
    status: Literal["pending", "applying", "written", "failed"]
    applyBatchId: str | None = None
    error: str | None = None
    writtenAt: Number | None = None


class SessionEntry(Exact):
    id: Name
    ordinal: Number
    ts: Number
    route: str
    change: SessionChange
    anchor: EntryAnchor
    live: EntryState
    evidence: EntryEvidence | None = None
    instanceId: str | None = None
    eid: str | None = None
    taskId: str | None = None
    """From then on `live` follows that task, whatever its type."""
    breakpointId: str | None = None


class DesignSession(Revised):
    sessionId: Name
    startedAt: Number
    entries: list[SessionEntry]

    @field_validator("entries")
    @classmethod
    def _distinct(cls, entries: list[SessionEntry]) -> list[SessionEntry]:
        check_distinct("id", (entry.id for entry in entries))
        return entries


class DirectionBlock(Model):
    label: str
    component: str | None = None
    tag: str | None = None


class DirectionMeasures(Model):
    before: BlockRect | None = None
    after: BlockRect | None = None
    dx: float | None = None
    dy: float | None = None
    wPct: float | None = None
    """150 is half as wide again."""
    hPct: float | None = None
    relations: list[str] | None = None
    """How it lies among its neighbours, in words."""


class SharedAnchor(Model):
    ordinal: int
    of: int


class Direction(Model):
    """One difference between a sketch and the page that it was captured from."""

    id: str
    type: Literal["wireframe_direction"]
    number: int
    """From 1, top to bottom. The picture's badges carry it."""
    blockId: str
    op: Literal["move", "resize", "delete", "add", "note"]
    description: str
    file: str
    line: int
    section: Literal["template"]
    block: DirectionBlock
    component: str | None = None
    mfe: str | None = None
    measured: DirectionMeasures | None = None
    added: Json | None = None
    """`kind` (component, placeholder or duplicate), `position` beside the anchor, and what to add."""
    note: str | None = None
    sharedAnchor: SharedAnchor | None = None
    """Several blocks come from this line, as in a loop: this is the one meant, from 1."""
    fingerprint: BlockFingerprint | None = None
    used_at: list[UsedAt] | None = None


class Directions(Model):
    directions: list[Direction]


class AppliedBatch(Model):
    taskId: str
    batchId: str
    entryIds: list[str]
    instanceIds: list[str]
    undoCoverage: Literal["full"]


class SessionBatch(Model):
    id: str
    taskId: str
    files: list[str]
    created: list[str]
    startedAt: int
    finishedAt: int | None = None
    status: Literal["running", "done", "failed"]
    """It is running from when it is applied until its task's agent stops."""
    coverage: Literal["full"]


class BatchFile(Model):
    status: Literal["clean", "diverged"]
    """A file has diverged if it changed after the agent left it."""
    baseHash: str
    lastAppliedHash: str


class SessionSnapshots(Model):
    files: dict[str, BatchFile]
    batches: list[SessionBatch]
    """Oldest first."""


class UndoneBatch(Model):
    reverted: list[str]
    skipped: list[str]
    """Later edits to these conflict with the undo, so they were left as they are."""


class DiscardedSession(Model):
    revertedFiles: list[str]
    failedFiles: list[str]
    removedInstances: int
