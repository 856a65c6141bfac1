"""Puts a mirror's files back. Whatever has been written to the store since is kept too."""

import filecmp
from pathlib import Path

from annotask_jupyter.core import documents
from annotask_jupyter.core.models import now_ms
from annotask_jupyter.tasks.log import TaskLog
from annotask_jupyter.tasks.store import LOG_FILE, SET_ASIDE
from annotask_jupyter.workflows.mirror import copying


def merge(files: Path, store: Path) -> None:
    """The caller holds the project's lock. After a failure, it can be done again."""
    if (files / copying.SNAPSHOTS).is_dir():
        (store / copying.SNAPSHOTS).mkdir(mode=0o700, exist_ok=True)
        for folder in ("objects", "refs"):  # git needs them, even empty
            (store / copying.SNAPSHOTS / folder).mkdir(exist_ok=True)
    # The log comes last, so that no task shows before its rounds and its thread.
    names = sorted(copying.names(files), key=lambda name: name == LOG_FILE)
    for name in names:
        kept, live = files / name, store / name
        if not live.exists():
            copying.copy(files, store, name)
        elif name == LOG_FILE:
            _add_tasks(TaskLog(kept), TaskLog(live))
        elif name.endswith(".jsonl"):
            _put_in_front(kept.read_bytes(), live)
        elif "/" not in name and not filecmp.cmp(kept, live, shallow=False):
            documents.write_bytes(store / SET_ASIDE / f"restored-{now_ms()}-{name}", kept.read_bytes())
    for synced in {(store / name).parent for name in names}:
        documents.sync(synced)


def _add_tasks(kept: TaskLog, live: TaskLog) -> None:
    live.catch_up()
    state, old = live.state, kept.state_at(None)
    missing = [
        entry for key, entry in old.entries.items() if not (key in state.entries or key in state.removed)
    ]
    live.append([{"seq": seq, "task": entry.task()} for seq, entry in enumerate(missing, state.seq + 1)])


def _put_in_front(kept: bytes, live: Path) -> None:
    """A thread or a ledger that was begun again gets its earlier lines back."""
    since = live.read_bytes()
    if kept.partition(b"\n")[0] not in since:
        documents.write_bytes(live, kept.removesuffix(b"\n") + b"\n" + since)
