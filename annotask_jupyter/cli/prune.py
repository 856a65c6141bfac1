"""`prune`: list what is old, then remove it."""

import sys

import click

from annotask_jupyter.cli.common import Options, project_command
from annotask_jupyter.cli.output import local_time, one_line, say


@project_command("prune")
@click.option("--days", type=int, help="How long a task must have been archived. Default: 30.")
@click.option("--yes", "-y", is_flag=True, help="Remove what is listed without asking.")
def prune(options: Options, days: int | None, yes: bool) -> None:
    """List old archived tasks, unneeded snapshots and deleted projects' mirrors; remove them if you agree."""
    age = {} if days is None else {"days": days}
    listed = options.session.call("store.prune", **age)

    def remove() -> object:
        only = [task["id"] for task in listed["tasks"]] + listed["mirrors"]
        return options.session.call("store.prune", **age, remove=True, only=only)

    if options.mcp or options.pretty:
        options.print(remove() if yes else listed)
        return
    if not (listed["tasks"] or listed["snapshots"] or listed["mirrors"]):
        say("Nothing is old enough to remove.")
        return
    for task in listed["tasks"]:
        say(
            f"{local_time(task['archivedAt'], '%Y-%m-%d')}  {task['id']}  {one_line(task['description'], 60)}"
        )
    for root in listed["mirrors"]:
        say(f"The mirror of {one_line(root, 200)}, a folder that is no longer there")
    say(f"Archived tasks: {len(listed['tasks'])}. Unneeded snapshots: {len(listed['snapshots'])}.")
    if yes or (sys.stdin.isatty() and click.confirm("Remove them? Their changes can then not be undone.")):
        remove()
        say("Removed.")
    else:
        say("Nothing was removed. Add --yes to remove them without being asked.")
