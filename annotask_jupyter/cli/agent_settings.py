"""`annotask agent-settings`."""

from typing import Any

import click

from annotask_jupyter.agents.settings import AgentSettings
from annotask_jupyter.cli.common import Options, project_command
from annotask_jupyter.cli.generated import field_option
from annotask_jupyter.core.field_docs import field_docs

_FLAGS: list[click.Parameter] = [
    click.Option(["--auto-run/--no-auto-run", "autoRun"], default=None, help=field_docs(AgentSettings)[name])
    if name == "autoRun"
    else field_option(AgentSettings, name)
    for name in AgentSettings.model_fields
]


@project_command("agent-settings", params=_FLAGS)
def agent_settings(options: Options, **values: Any) -> None:
    """Show or change how agents run in this project: the provider, the mode, the limits and the check."""
    call = options.session.call
    changes = {name: value for name, value in values.items() if value is not None}
    options.print(call("agents.set_settings", changes=changes) if changes else call("agents.settings"))
