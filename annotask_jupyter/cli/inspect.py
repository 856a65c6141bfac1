"""`status` and `screenshot`."""

from base64 import b64decode
from pathlib import Path

import click

from annotask_jupyter.cli.common import Options, project_command
from annotask_jupyter.cli.output import say
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.workflows.lookup import BY_NAME


@project_command("status")
def status(options: Options) -> int:
    """Check that the project's Jupyter server answers."""
    session = options.session
    where = {"url": options.server, "source": "flag" if options.server else "jupyter"}
    try:
        server = session.server()
        where["url"] = server.url
        options.print(server.call(BY_NAME["status"], {}, session.project.root, timeout=10) | where)
    except AnnotaskError as error:
        if error.code != "server_unreachable":
            raise
        options.print({"status": "unreachable", **where, "hint": error.message})
        return 1
    return 0


@project_command("screenshot")
@click.argument("task_id")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: in the store.")
def screenshot(options: Options, task_id: str, output: Path | None) -> None:
    """Save the picture that the reviewer marked, and print its path."""
    session = options.session
    png = b64decode(session.call("screenshots.of_task", task_id=task_id)["data"])
    name = Path(session.call("tasks.get", task_id=task_id, archived=True)["screenshot"]).name
    file = (output or session.project.store / "screenshots" / name).absolute()
    if output or not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(png)
    if options.mcp:
        options.print({"task_id": task_id, "path": str(file)})
    else:
        say(file)
