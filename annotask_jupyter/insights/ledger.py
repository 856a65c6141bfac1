"""Token usage: `usage.jsonl` is the truth, and `usage-totals.json` saves adding it up again."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import islice
from operator import add
from typing import BinaryIO

from pydantic import Field

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model, now_ms
from annotask_jupyter.core.project import Project
from annotask_jupyter.insights import lines
from annotask_jupyter.insights.lines import Place
from annotask_jupyter.insights.model import (
    COUNTS,
    MAX_COUNT,
    NOTHING,
    SCOPES,
    Scope,
    Tally,
    Totals,
    UsageEntry,
    UsageSummary,
    as_fields,
)
from annotask_jupyter.tasks.model import TokenUsage

FILE = "usage.jsonl"


def plus(one: Tally, other: Tally) -> Tally:
    return tuple(map(add, one, other))


def total(tallies: Iterable[Tally]) -> Tally:
    return tuple(map(sum, zip(NOTHING, *tallies, strict=False)))


class Sums(Model):
    """A disposable cache, good for as long as the ledger has this signature."""

    signature: documents.Signature | None = None
    place: Place = Field(default_factory=Place)
    scopes: dict[str, Tally] = Field(default_factory=dict)
    providers: dict[str, Tally] = Field(default_factory=dict)
    first: int | None = None
    last: int | None = None
    skipped: int = 0

    def count(self, entries: Iterable[UsageEntry | None]) -> None:
        scopes, providers, first, last = self.scopes, self.providers, self.first, self.last
        for entry in entries:
            if entry is None:
                self.skipped += 1
                continue
            tally, provider = entry.tally, entry.provider
            scopes[entry.scope] = plus(scopes.get(entry.scope, NOTHING), tally)
            providers[provider] = plus(providers.get(provider, NOTHING), tally)
            first, last = min(entry.ts, first or entry.ts), max(entry.ts, last or 0)
        self.first, self.last = first, last


class Ledger:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._path = project.store / FILE
        self._cache = project.store / "usage-totals.json"

    def add(
        self,
        *,
        scope: Scope,
        usage: TokenUsage,
        task_id: str | None = None,
        run_id: str | None = None,
        provider_id: str | None = None,
        model: str | None = None,
    ) -> UsageEntry | None:
        """The entry is on disk when this returns. Usage that is all zero makes none."""
        counts = {name: min(max(getattr(usage, name) or 0, 0), MAX_COUNT) for name in COUNTS}
        if not any(counts.values()):
            return None
        entry = UsageEntry(
            ts=now_ms(),
            scope=scope,
            taskId=task_id or None,
            runId=run_id or None,
            providerId=provider_id or None,
            model=model or None,
            estimated=True if getattr(usage, "estimated", None) else None,
            **counts,
        )
        line = entry.model_dump_json(exclude_none=True).encode() + b"\n"
        with self._project.lock():
            sums = self.sums()
            if sums.signature is None:
                with self._project.changing(self._path):
                    documents.write_bytes(self._path, line)
            else:
                line = b"\n" + line if sums.place.in_line else line
                # Another program may append without our lock, so this must not write at a known offset.
                with self._project.changing(self._path, sums.signature[1]), self._path.open("ab") as file:
                    file.write(line)
                    file.flush()
                    os.fsync(file.fileno())
            sums.place.advance(line)
            sums.count([entry])
            self._keep(sums, documents.signature(self._path))
        self._project.events.emit("usage:updated")
        return entry

    def sums(self) -> Sums:
        """Only after an outside edit, or a crash between the two files, is the ledger itself read."""
        if documents.signature(self._path) is None:
            return Sums()
        if (sums := self._kept()).signature == documents.signature(self._path):
            return sums
        with self._project.lock():
            sums, signature = self._kept(), documents.signature(self._path)
            if sums.signature != signature:
                with self.open() as file:
                    sums = sums if lines.begins_with(file, sums.place) else Sums()
                    sums.count(lines.onward(file, sums.place))
                self._keep(sums, signature)
        return sums

    def summary(self) -> UsageSummary:
        sums = self.sums()
        return UsageSummary(
            totals=Totals(**as_fields(total(sums.scopes.values()))),
            byScope={scope: Totals(**as_fields(sums.scopes.get(scope, NOTHING))) for scope in SCOPES},
            byProvider={name: Totals(**as_fields(tally)) for name, tally in sums.providers.items()},
            firstAt=sums.first,
            lastAt=sums.last,
            skipped=sums.skipped,
        )

    def recent(self, limit: int) -> list[UsageEntry]:
        with self.open() as file:
            return list(islice(lines.backward(file), limit))

    def entries(self) -> Iterator[UsageEntry]:
        with self.open() as file:
            yield from filter(None, lines.onward(file, Place()))

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with self._path.open("rb") if self._path.exists() else BytesIO() as file:
            yield file

    def _kept(self) -> Sums:
        with suppress(AnnotaskError):
            return documents.read_model(self._cache, Sums)
        return Sums()

    def _keep(self, sums: Sums, signature: documents.Signature | None) -> None:
        sums.signature = signature
        # With no room for the cache, the totals are slower and still right.
        if signature and signature[1] == sums.place.size:
            with suppress(OSError):
                documents.write_bytes(self._cache, sums.model_dump_json().encode())
