"""The `annotask` command. A command's module is imported only when it is run."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import cast

import click

from annotask_jupyter import __version__
from annotask_jupyter.workflows.lookup import BY_COMMAND, COMMAND_SUMMARIES

# The commands that are written by hand, and their modules. The rest come from the operation registry.
MODULES = {
    "demo": "demo",
    "run": "run",
    "review": "review",
    "watch": "watch",
    "status": "inspect",
    "screenshot": "inspect",
    "doctor": "doctor",
    "prune": "prune",
    "mcp": "mcp",
    "init": "init",
    "agent-settings": "agent_settings",
    "init-mcp": "setup",
    "init-skills": "setup",
    "terminal": "terminals",
    "channel": "channels",
    "tentacle": "tentacles",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*MODULES, *BY_COMMAND, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in MODULES:
            module = import_module(f"{__name__}.{MODULES[cmd_name]}")
            command: click.Command = getattr(module, cmd_name.replace("-", "_"))
            return command
        from annotask_jupyter.cli import generated

        return self.commands.get(cmd_name) or generated.command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """From stand-ins, since the commands themselves would import nearly all that we have."""
        listed = [click.Command(name, help=text) for name, text in COMMAND_SUMMARIES.items()]
        rows = [*listed, *self.commands.values()]
        width = formatter.width - 6 - max(len(str(row.name)) for row in rows)
        with formatter.section("Commands"):
            formatter.write_dl([(str(row.name), row.get_short_help_str(width)) for row in rows])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Flags may come before the command, and with no command it watches, as upstream's does."""
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            from annotask_jupyter.cli.common import command_first

            args = command_first(args, self.list_commands(ctx)) or ["watch", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, message="annotask-jupyter %(version)s")
def annotask() -> None:
    """Point at what is wrong, let a coding agent fix it, then accept or undo its change.

    Start with `annotask demo`, or with `annotask run -- COMMAND` in your own project.
    """


@annotask.command("help")
@click.argument("command", required=False)
@click.pass_context
def show_help(ctx: click.Context, /, command: str | None) -> None:
    """Show the commands, or one command's flags."""
    annotask.main([command, "--help"] if command else ["--help"], "annotask", standalone_mode=False)


def main() -> None:
    # Most of what a command makes lives until it ends, so looking for cycles is a quarter of its time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from annotask_jupyter.cli.output import report_failure
    from annotask_jupyter.core.errors import AnnotaskError, explained

    # On Windows, a pipe has a code page that lacks most characters.
    cast(io.TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    args = sys.argv[1:]
    own_args = args[: args.index("--")] if "--" in args else args
    try:
        sys.exit(annotask.main(args, "annotask", standalone_mode=False))
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        is_bad_value = isinstance(error, click.BadParameter) and not isinstance(error, click.MissingParameter)
        code, message = "invalid_argument" if is_bad_value else "usage", error.format_message()
        if ctx := getattr(error, "ctx", None):
            message += f" See `{ctx.command_path} --help`."
    except (AnnotaskError, OSError) as error:
        failure = explained(error)
        code, message = failure.code, failure.message
        # Upstream's CLI has a code of its own for this one.
        if code == "validation_failed" and message.endswith("no file reference"):
            code = "no_file_reference"
    report_failure(code, message, as_json="--mcp" in own_args)
    sys.exit(1)
