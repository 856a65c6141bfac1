"""Three-way merges of text."""

import tempfile
from pathlib import Path

from annotask_jupyter.core import git


def merge_text(current: bytes, source: bytes, target: bytes) -> bytes | None:
    """Make the change from `source` to `target` in `current`. None if the same lines differ in both."""
    if current == source or target in (current, source):
        return target if current == source else current
    sides = [current, source, target]
    if (merged := _merge_file(sides)) is not None:
        return merged
    # Git calls edits to neighbouring lines a conflict, and two pins are often neighbours. Where
    # lines were only replaced one for one, there is no order to guess.
    lines = [side.splitlines(keepends=True) for side in sides]
    return _merge_in_place(*lines) if len({len(side) for side in lines}) == 1 else None


def settle_text(winner: bytes, source: bytes, loser: bytes) -> bytes:
    """Both sides' changes to `source`, and the winner's lines where they clash."""
    if (merged := merge_text(winner, source, loser)) is None:
        merged = _merge_file([winner, source, loser], "--ours")
    return winner if merged is None else merged


def _merge_file(sides: list[bytes], *options: str) -> bytes | None:
    with tempfile.TemporaryDirectory() as folder:
        names = ("current", "source", "target")
        for name, data in zip(names, sides, strict=True):
            Path(folder, name).write_bytes(data)
        done = git.run(
            "merge-file", "--stdout", "--quiet", *options, *names, cwd=Path(folder), env=git.ISOLATED
        )
    return None if done.returncode else done.stdout


def _merge_in_place(current: list[bytes], source: list[bytes], target: list[bytes]) -> bytes | None:
    for side in (current, target):
        pairs = [(old, new) for old, new in zip(source, side, strict=True) if old != new]
        if {old for old, _ in pairs} & {new for _, new in pairs}:
            return None  # lines have shifted, so equal positions are not the same line
    merged = []
    for ours, base, theirs in zip(current, source, target, strict=True):
        if base not in (ours, theirs) and ours != theirs:
            return None
        merged.append(theirs if ours == base else ours)
    return b"".join(merged)
