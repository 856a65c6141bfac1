"""`review`: a task's evidence, laid out for a terminal."""

import re
from collections.abc import Iterator
from contextlib import suppress
from textwrap import indent

import click

from annotask_jupyter.cli.common import Options, project_command
from annotask_jupyter.cli.generated import present
from annotask_jupyter.cli.output import harmless, local_time, one_line, say
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.review.history import Check
from annotask_jupyter.review.verdicts import Recheck
from annotask_jupyter.workflows.lookup import BY_NAME

_SECTIONS = {
    "files": "Changes",
    "unattributed": "Unattributed changes (undone only when named)",
    "undone": "Undone changes",
}
_CHECK_LINES = 30
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@project_command("review")
@click.argument("task_id")
@click.option("--round", "number", type=int, help="Only what this round changed.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole review as JSON.")
def review(options: Options, task_id: str, number: int | None, as_json: bool) -> None:
    """Show what the agent did for a task: its rounds, warnings and diff."""
    arguments = {"task_id": task_id, "round": number}
    evidence = options.session.call("review.get", **arguments)
    if options.mcp:
        options.print(present(BY_NAME["review.get"], evidence, arguments, as_tool=True))
    elif as_json or options.pretty:
        options.print(evidence)
    else:
        task = options.session.call("tasks.get", task_id=task_id, archived=True)
        if task.get("worktree") and task.get("status") == "review":
            evidence["warnings"] += _left_behind(options, task_id)
        _show(task, evidence)


def _left_behind(options: Options, task_id: str) -> Iterator[Json]:
    with suppress(AnnotaskError):  # an agent may not ask, and cannot accept either
        if (ignored := options.session.call("isolation.ignored", task_id=task_id))["total"]:
            named = f"{ignored['total']} in all: {', '.join(ignored['paths'])}"
            yield {"code": "ignored_files", "message": f"Accept brings no file that git ignores. {named}"}


def _show(task: Json, evidence: Json) -> None:
    place = ":".join(str(task[part]) for part in ("file", "line") if task.get("file") and task.get(part))
    say(one_line(f"{task['id']} · {task.get('status')} · {place}".rstrip(" ·"), 1200), bold=True)
    _quote(task.get("description", ""))
    if not evidence["rounds"]:
        say("\nNo agent has claimed this task yet.")
    for round_ in evidence["rounds"]:
        facts = (local_time(round_["startedAt"]), round_["agent"], round_["outcome"] or "in progress")
        say()
        say(one_line(" · ".join([f"Round {round_['number']}", *filter(None, facts)]), 200), bold=True)
        for label, field in (("Agent", "resolution"), ("Reviewer", "feedback")):
            if round_[field]:
                _quote(f"{label}: {round_[field]}")
        if round_["check"]:
            _show_check(Check.model_validate(round_["check"]), is_last=round_ is evidence["rounds"][-1])
        if round_["recheck"]:
            _quote("\n".join(Recheck.model_validate(round_["recheck"]).lines))
    for warning in evidence["warnings"]:
        say(f"\nWarning ({warning['code']}): {one_line(warning['message'], 2000)}", fg="yellow")
    for section, title in _SECTIONS.items():
        if evidence[section]:
            say(f"\n{title}", bold=True)
        for file in evidence[section]:
            _show_file(file)
    if task.get("status") == "review":
        task_id = one_line(task["id"], 200)
        say(f"\nAccept:  annotask update-task {task_id} --status=accepted", dim=True)
        say(f'Deny:    annotask deny {task_id} "..." [--revert]', dim=True)
        say(f"Undo:    annotask undo {task_id}", dim=True)


def _show_check(check: Check, *, is_last: bool) -> None:
    _quote(check.summary)
    if is_last and check.output and check.state != "passed":
        _quote("\n".join(check.output.split("\n")[-_CHECK_LINES:]))


def _show_file(file: Json) -> None:
    path = harmless(file["path"]).replace("\n", "\\n")
    say(f"\n{file['status']} {path}  +{file['added']} -{file['removed']}", underline=True)
    if file["note"]:
        _quote(file["note"])
    if not file["notebook"]:
        _show_hunks(file["diff"])
        return
    diffs = dict(re.findall(r"^--- a/.* cell (.*)\n((?:(?!--- a/).*\n)*)", file["diff"], re.MULTILINE))
    for cell in file["notebook"]["cells"]:
        flags = {"outputsChanged": "new outputs", "stale": "not rerun", "kept": "kept"}
        facts = [cell["status"], *(words for flag, words in flags.items() if cell[flag])]
        say(one_line(f"cell {cell['index'] + 1} ({cell['id']}): {', '.join(facts)}", 200), bold=True)
        _show_hunks(diffs.get(cell["id"], ""))


def _show_hunks(diff: str) -> None:
    _, first_hunk, rest = diff.partition("\n@@")
    for line in (first_hunk + rest).strip("\n").split("\n") if rest else ():
        say(line.removesuffix("\r"), fg=_DIFF_COLOURS.get(line[:1]))


def _quote(text: object) -> None:
    """Marked on every line, so that it cannot pass for part of the diff."""
    say(indent(harmless(text), "  | ", lambda line: True))
