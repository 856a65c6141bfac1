"""Tasks in worktrees, worked on in-process."""

from contextlib import closing, contextmanager
from pathlib import Path

from annotask_jupyter.workflows.isolation.lifecycle import Lifecycle
from tests.support.projects import Desk, tree


def isolated_task(desk, description="Fix it", **fields):
    task = desk.create(description, **fields)
    desk.user("isolation.create", task_id=task)
    return task


def folder_of(desk, task):
    return Path(desk.task(task)["worktree"]["folder"])


@contextmanager
def worktree_round(desk, task):
    """Gives the desk of an agent that was started in the task's worktree."""
    with closing(Desk(folder_of(desk, task))) as there, there.round(task):
        yield there


def done_in_worktree(desk, files, **fields):
    """A task in review that has written these files. None deletes one."""
    task = isolated_task(desk, **fields)
    with worktree_round(desk, task) as there:
        for path, content in files.items():
            (there.root / path).unlink() if content is None else there.write(path, content)
    return task


def tidied(desk):
    """Waits for the removal of the worktrees that no task needs."""
    desk.project.service(Lifecycle).close()


def files(root):
    """Every path's mode and bytes, but for git's own."""
    return {path: found for path, found in tree(root, (".annotask", ".git")).items() if path != ".git"}
