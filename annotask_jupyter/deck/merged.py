"""Whether a branch's work is in another, even if it was squashed or rebased on the way."""

from typing import NamedTuple

from annotask_jupyter.core import textmerge
from annotask_jupyter.deck.repository import Git

# Past these, the work counts as unmerged, which loses nothing.
_COMMITS_SEARCHED, _COMMITS_TRIED = 2000, 20
_FILE_MODES = ("100644", "100755")


class _Entry(NamedTuple):
    mode: str
    blob: str


_Changes = dict[str, tuple[_Entry, _Entry]]


def unmerged_commits(git: Git, tip: str, start: str, targets: list[str]) -> int:
    """How many commits since `start` are in no target. None are, if a target has all of their changes."""
    count = int(git.text("rev-list", "--count", tip, "--not", start, *targets))
    return 0 if count and any(_has_changes(git, target, tip) for target in targets) else count


def _has_changes(git: Git, target: str, tip: str) -> bool:
    base = git.ask("merge-base", target, tip)
    if not base or base == target or not (ours := _changes(git, base, tip)):
        return False
    # Those lines may have been changed again since, so look also where the last of them could have landed.
    last = ours.keys() & _changes(git, f"{tip}^", tip).keys() or set(ours)
    landings = _commits_touching(git, f"{base}..{target}", last)[:_COMMITS_TRIED]
    return any(_includes(git, _changes(git, base, commit), ours) for commit in (target, *landings))


def _changes(git: Git, old: str, new: str) -> _Changes:
    entries = git.entries("diff-tree", "-r", "-z", "--no-renames", old, new)
    changes = {}
    for header, path in zip(entries[::2], entries[1::2], strict=True):
        old_mode, new_mode, old_blob, new_blob, _ = header.removeprefix(":").split()
        changes[path] = (_Entry(old_mode, old_blob), _Entry(new_mode, new_blob))
    return changes


def _commits_touching(git: Git, span: str, paths: set[str]) -> list[str]:
    """Oldest first."""
    commits = git.output("rev-list", "--reverse", f"--max-count={_COMMITS_SEARCHED}", span)
    entries = iter(git.text("diff-tree", "--stdin", "-r", "-z", "--no-renames", stdin=commits).split("\0"))
    touched: dict[str, set[str]] = {}
    current: set[str] = set()
    for entry in entries:
        if entry.startswith(":"):
            current.add(next(entries))
        else:
            current = touched[entry] = set()
    return [commit for commit, found in touched.items() if paths <= found]


def _includes(git: Git, theirs: _Changes, ours: _Changes) -> bool:
    """Whether merging our changes into theirs would change nothing."""
    if not ours.keys() <= theirs.keys():
        return False
    for path, (base, mine) in ours.items():
        if (other := theirs[path][1]) == mine:
            continue
        if mine.mode != other.mode or base.mode not in _FILE_MODES or mine.mode not in _FILE_MODES:
            return False
        old, new, landed = (git.output("cat-file", "blob", one.blob) for one in (base, mine, other))
        if textmerge.merge_text(landed, old, new) != landed:
            return False
    return True
