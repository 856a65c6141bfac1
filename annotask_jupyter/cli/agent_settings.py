"""`annotask agent-settings`."""

from typing import Any

import click

from annotask_jupyter.agents.settings import AgentSettings
from annotask_jupyter.cli.common import Options, project_command
from annotask_jupyter.cli.generated import field_option

_FLAGS: list[click.Parameter] = [
    click.Option(["--auto-run/--no-auto-run", "autoRun"], default=None, help=field.description)
    if name == "autoRun"
    else field_option(name, field, None)
    for name, field in AgentSettings.model_fields.items()
]


@project_command("agent-settings", params=_FLAGS)
def agent_settings(options: Options, **values: Any) -> None:
    """Show or change how agents run in this project: the provider, the mode, the limits and the check."""
    call = options.session.call
    changes = {name: value for name, value in values.items() if value is not None}
    options.print(call("agents.set_settings", changes=changes) if changes else call("agents.settings"))
