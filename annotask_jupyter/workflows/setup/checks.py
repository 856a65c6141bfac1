"""The checks of the workspace, git and the agent CLIs. None of them writes."""

import os
from codecs import BOM_UTF8
from typing import TYPE_CHECKING, Literal

from annotask_jupyter.agents.provider import Detection, ProviderId
from annotask_jupyter.core import documents, git
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project

if TYPE_CHECKING:
    from annotask_jupyter.agents.clis.base import Cli

StepState = Literal["done", "todo", "unchecked", "absent", "problem"]


class SetupStep(Model):
    id: str
    title: str
    description: str
    statusText: str
    state: StepState
    """`unchecked` is a program that was not asked yet; `absent` is an optional one that is not there."""
    complete: bool
    required: bool
    actionLabel: str | None
    guidance: str | None
    command: str | None
    """What to run in a terminal."""
    providerId: ProviderId | None


class Subject(Model):
    """What a step is about, whatever its state."""

    id: str
    title: str
    description: str
    required: bool = False
    providerId: ProviderId | None = None

    def found(
        self,
        state: StepState,
        status: str,
        action: str | None = None,
        guidance: str | None = None,
        command: str | None = None,
    ) -> SetupStep:
        return SetupStep(
            **dict(self),
            state=state,
            complete=state == "done",
            statusText=status,
            actionLabel=action,
            guidance=guidance,
            command=command,
        )


def workspace(project: Project) -> SetupStep:
    step = Subject(
        id="initialize-workspace",
        title="Workspace",
        description="Tasks, reviews and snapshots are kept in .annotask/.",
        required=True,
    )
    store = project.store
    folder = store if os.path.lexists(store) else project.root
    if not folder.is_dir():
        return step.found("problem", f"{folder} is not a folder.", "Check again", "Move it out of the way.")
    if not os.access(folder, os.W_OK | os.X_OK):
        advice = "Change its permissions, or open another folder."
        return step.found("problem", f"{folder} cannot be written to.", "Check again", advice)
    if folder != store:
        return step.found("todo", "There is no .annotask/ yet.", "Create it", "Your first task makes it too.")
    return step.found("done", ".annotask/ is ready.")


def ignore_rules(project: Project) -> bytes:
    return (documents.read_bytes(project.store / ".gitignore") or b"").removeprefix(BOM_UTF8)


def gitignore(project: Project) -> SetupStep:
    step = Subject(
        id="ensure-gitignore",
        title="Kept out of git",
        description="The store holds a key, so it ignores itself. Your own .gitignore is not touched.",
        required=True,
    )
    if {b"*", b"/*", b"**"} & {line.rstrip(b" ") for line in ignore_rules(project).splitlines()}:
        return step.found("done", "Git ignores .annotask/.")
    advice = "It needs the line * in .annotask/.gitignore."
    return step.found("todo", "Git does not ignore all of .annotask/.", "Ignore it", advice)


def git_program(project: Project) -> SetupStep:
    step = Subject(id="check-git", title="Git", description="Diffs and undo need it.", required=True)
    try:
        version = git.output("--version", cwd=project.root).decode().split()[2]
    except (AnnotaskError, OSError, IndexError):
        advice = "Diffs and undo need it. Install it where Jupyter runs."
        return step.found("problem", "git is not on PATH, or does not run.", "Check again", advice)
    return step.found("done", f"git {version} is installed.")


def agent(cli: "Cli", answer: Detection | None) -> SetupStep:
    """`answer` is what the program said when it was last asked. This only looks for it."""
    step = Subject(
        id=f"check-{cli.program}",
        title=cli.label,
        description="A coding agent that can do your tasks. One is enough.",
        providerId=cli.id,
    )
    try:
        program = cli.locate()
    except AnnotaskError:
        command = f"npm install -g {cli.package}"
        return step.found("absent", f"{cli.label} is not installed.", "Check again", command=command)
    if answer is None or answer.binPath != program:
        return step.found("unchecked", f"{cli.label} is installed.", "Check")
    name = f"{cli.label} {answer.version or ''}".rstrip()
    if answer.loggedIn is False:
        trouble = "is not logged in" if answer.version else "does not answer"
        return step.found("todo", f"{name} {trouble}.", "Check again", answer.hint)
    return step.found("done", f"{name} is {'logged in' if answer.loggedIn else 'installed'}.")


def everything(project: Project) -> list[SetupStep]:
    """Each check, with every agent CLI asked now."""
    from concurrent.futures import ThreadPoolExecutor

    from annotask_jupyter.agents.clis import PROVIDERS

    with ThreadPoolExecutor() as pool:
        agents = pool.map(lambda cli: agent(cli, cli.detect(project)), PROVIDERS)
        ignored = [gitignore(project)] if project.store.is_dir() else []
        return [workspace(project), *ignored, git_program(project), *agents]
