"""`tentacle`: the deck's areas of work and their todos."""

from typing import Any

import click

from annotask_jupyter.cli.common import Options
from annotask_jupyter.cli.groups import Answer, Group, given, table
from annotask_jupyter.cli.output import one_line

tentacle = Group("tentacle", help="Make and list tentacles: areas of work, with their notes and todos.")
_ID = click.argument("tentacle_id", metavar="ID")


@tentacle.answering("create")
@click.argument("name")
@click.option("--description", "-d", default="", help="What the area covers.")
def create(options: Options, name: str, description: str) -> Answer:
    """Make a tentacle, with a CONTEXT.md and an empty todo.md."""
    made = options.session.call("deck.create", name=name, description=description)
    return made, f"Made {made['tentacleId']} in {made['path']}."


@tentacle.answering("list")
def list_tentacles(options: Options) -> Answer:
    """List the tentacles, with how many of their todos are done."""
    found = options.session.call("deck.list")
    rows = (
        (
            *(one["tentacleId"], one["status"], f"{one['todoDone']}/{one['todoTotal']}"),
            one["problem"] or one_line(one["description"]),
        )
        for one in found
    )
    empty = "No tentacles. Make one with `annotask tentacle create NAME`."
    return found, table(("ID", "STATUS", "DONE", "DESCRIPTION"), rows, empty)


@tentacle.answering("todos")
@_ID
def list_todos(options: Options, tentacle_id: str) -> Answer:
    """List a tentacle's todos, with their indices and tasks."""
    todos = options.session.call("deck.get", tentacle_id=tentacle_id)["todos"]
    rows = (
        (index, "x" if todo["done"] else "", todo["text"], todo["taskId"] or "")
        for index, todo in enumerate(todos)
    )
    return todos, table(("INDEX", "DONE", "TEXT", "TASK"), rows, "No todos.")


@tentacle.answering("add-todo")
@_ID
@click.argument("text", nargs=-1, required=True)
def add_todo(options: Options, tentacle_id: str, text: tuple[str, ...]) -> Answer:
    """Add a todo at the end of a tentacle's list."""
    todos = options.session.call("deck.addTodo", tentacle_id=tentacle_id, text=" ".join(text))
    return todos, f"Added as todo {todos['total'] - 1}."


@tentacle.answering("swarm")
@_ID
@click.option("--item", "items", type=int, multiple=True, metavar="INDEX", help="Repeat it for several.")
@click.option("--agent-provider", "--provider", "agentProvider", help="Default: claude-code.")
@click.option("--permission-mode", "permissionMode", help="default or bypass.")
@click.option("--workspace-mode", "-w", "workspaceMode", help="worktree (default) or shared.")
@click.option("--max-workers", "maxWorkers", type=int, help="How many work at once.")
def swarm(options: Options, items: tuple[int, ...], **fields: Any) -> Answer:
    """Give each open todo a task and a worker."""
    started = options.session.call("swarms.start", todoItemIndices=list(items) or None, **given(fields))
    rows = ((one["terminalId"], one["taskId"], one["todoText"]) for one in started["workers"])
    return started, table(("TERMINAL", "TASK", "TODO"), rows, "")
