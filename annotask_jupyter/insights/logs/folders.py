"""Where the CLIs keep their logs."""

import os
from collections.abc import Iterator

from annotask_jupyter.core.agent_homes import claude_home, codex_home

Folders = tuple[tuple[str, str], ...]
"""Each with the id of the provider that writes there."""


def log_folders() -> Folders:
    return (
        ("claude-local", str(claude_home() / "projects")),
        ("codex-local", str(codex_home() / "sessions")),
        ("codex-local", str(codex_home() / "archived_sessions")),
    )


def logs_under(top: str, unreadable: list[str]) -> Iterator[tuple[str, os.stat_result]]:
    """Every log at any depth. Folders that cannot be listed are added to `unreadable`."""
    folders, linked = [top], set()
    for folder in folders:
        try:
            entries = list(os.scandir(folder))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            unreadable.append(folder)
            continue
        for entry in entries:
            try:
                if entry.name.endswith(".jsonl") and entry.is_file():
                    yield entry.path, entry.stat()
                elif entry.is_dir():
                    # People link a moved project's folder to its old name. A link may also make a circle.
                    if entry.is_symlink():
                        if (target := os.path.realpath(entry)) in linked:
                            continue
                        linked.add(target)
                    folders.append(entry.path)
            except FileNotFoundError:
                continue
            except OSError:
                unreadable.append(entry.path)
