"""The Python API's face on tasks and their reviews."""

from base64 import b64decode
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

from annotask_jupyter.api.notebooks import listed
from annotask_jupyter.api.results import ReviewResult, TaskResult, TaskResults
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.review.code_context import Excerpt
from annotask_jupyter.review.history import Check, Verification
from annotask_jupyter.review.undo import Outcome
from annotask_jupyter.tasks.messages import Message
from annotask_jupyter.tasks.model import TaskWorktree
from annotask_jupyter.workflows.isolation.operations import Included, Updated
from annotask_jupyter.workflows.session import Session

if TYPE_CHECKING:
    from pandas import DataFrame

Names = Iterable[str] | str | None
Messages = list[Message]


class Tasks:
    """Every method acts as the reviewer, and raises AnnotaskError when it is refused."""

    def __init__(self, session: Session) -> None:
        self._call = session.call

    def create(self, description: str, **fields: Any) -> TaskResult:
        """Make a pending task. `fields` are those of POST tasks, such as `file` and `line`."""
        return TaskResult.of(
            self._call("tasks.create", **{"type": "annotation", **fields}, description=description)
        )

    def list(
        self, status: str | None = None, *, mfe: str | None = None, archived: bool = False
    ) -> TaskResults:
        listing = self._call("tasks.list", status=status, mfe=mfe, archived=archived)
        return TaskResults(map(TaskResult.of, listing["tasks"]))

    def get(self, id: str, *, archived: bool = False) -> TaskResult:
        return TaskResult.of(self._call("tasks.get", task_id=id, archived=archived))

    def update(self, id: str, **fields: Any) -> TaskResult:
        return TaskResult.of(self._call("tasks.update", **fields, task_id=id))

    def claim(self, id: str) -> TaskResult:
        """Start a round. What changes in the project from now until `submit` is this task's work."""
        return self.update(id, status="in_progress")

    def submit(self, id: str, resolution: str) -> TaskResult:
        return self.update(id, status="review", resolution=resolution)

    def accept(self, id: str) -> TaskResult:
        """Keep the changes and move the task to the archive."""
        return self.update(id, status="accepted")

    def isolate(self, id: str) -> TaskWorktree:
        """Give the task a worktree with your files as they are now. Its changes reach yours with `accept`."""
        return TaskWorktree.model_validate(self._call("isolation.create", task_id=id))

    def update_worktree(self, id: str, prefer: Literal["folder", "task"] = "folder") -> Updated:
        """Put its changes on top of your newer files. Where they clash, `folder` sends the task back."""
        return Updated.model_validate(self._call("isolation.update", task_id=id, prefer=prefer))

    def include(self, id: str, paths: Names = None) -> Included:
        """Add to its diff what changed in its worktree outside the rounds."""
        return Included.model_validate(self._call("isolation.include", task_id=id, paths=listed(paths)))

    def deny(self, id: str, feedback: str, revert: bool = False) -> TaskResult:
        """Send the task back. With `revert`, a file that could not be undone is raised as a conflict."""
        outcome = Outcome.model_validate(
            self._call("review.deny", task_id=id, feedback=feedback, revert=revert)
        )
        if outcome.conflicts:
            left = "; ".join(f"{path} ({reason})" for path, reason in outcome.reasons.items())
            raise AnnotaskError("conflict", f"The task is denied, but these files were not undone: {left}")
        return self.get(id)

    def reopen(self, id: str) -> TaskResult:
        """Bring a task back from the archive. An accepted one returns to review."""
        return TaskResult.of(self._call("tasks.reopen", task_id=id))

    def delete(self, id: str) -> None:
        """Destroy the task, with its thread, pictures and rounds. Its changes to the project stay."""
        self._call("tasks.delete", task_id=id)

    def review(self, id: str, round: int | None = None) -> ReviewResult:
        return ReviewResult.model_validate(self._call("review.get", task_id=id, round=round))

    def undo(self, id: str, paths: Names = None, cells: Names = None) -> Outcome:
        """Undo all of the task's own changes, or those in `paths`, or only `cells` of one notebook."""
        return self._replay("review.revert", id, paths, cells)

    def redo(self, id: str, paths: Names = None, cells: Names = None) -> Outcome:
        return self._replay("review.redo", id, paths, cells)

    def keep(self, id: str, path: str, cells: Names) -> None:
        """Mark changed cells as kept, so that a later undo leaves them."""
        self._call("review.keep", task_id=id, path=path, cells=listed(cells))

    def verify(self, id: str, **options: Any) -> Verification:
        """Run a copy of the task's notebook in a fresh kernel. `options` are `path` and `timeout_seconds`."""
        return Verification.model_validate(self._call("review.verify", task_id=id, **options)["verification"])

    def check(self, id: str) -> Check:
        """Run the project's check command again, and wait for it."""
        return Check.model_validate(self._call("review.check", task_id=id)["check"])

    def context(self, id: str, context_lines: int = 15) -> Excerpt:
        return Excerpt.model_validate(self._call("code.context", task_id=id, context_lines=context_lines))

    def screenshot(self, id: str) -> bytes:
        """The task's picture, as PNG."""
        return b64decode(self._call("screenshots.of_task", task_id=id)["data"])

    def messages(self, id: str) -> Messages:
        return [Message.model_construct(**one) for one in self._call("messages.list", task_id=id)["messages"]]

    def reply(self, id: str, content: str) -> Message:
        return Message.model_construct(
            **self._call("messages.post", task_id=id, role="user", content=content)
        )

    def to_frame(self, *, archived: bool = False) -> "DataFrame":
        """One row a task. It needs pandas."""
        return self.list(archived=archived).to_frame()

    def _replay(self, name: str, id: str, paths: Names, cells: Names) -> Outcome:
        return Outcome.model_validate(self._call(name, task_id=id, paths=listed(paths), cells=listed(cells)))

    def _repr_html_(self) -> str:
        return self.list()._repr_html_()
