"""`init`: scan for the framework, themes and tokens, show them, and save them if the user agrees."""

import sys
import time
from collections.abc import Callable
from textwrap import indent
from typing import Any

import click

from annotask_jupyter.cli.common import Options, interrupt_on_signals, project_command
from annotask_jupyter.cli.output import one_line, say
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.operations import Call, plain_result
from annotask_jupyter.design import tokens
from annotask_jupyter.workflows.lookup import BY_NAME

_POLL_SECONDS = 0.03
_ACTIONS = {"create": "Creates", "replace": "Replaces", "keep": "Keeps"}


@project_command("init")
@click.option("--refine", is_flag=True, help="Let an agent refine the result. It needs a running server.")
@click.option("--provider", help="With --refine, this provider and not the one in Settings.")
@click.option("--model", help="With --refine, this model.")
@click.option("--overwrite-style-guide", is_flag=True, help="Replace an existing style guide.")
@click.option("--yes", "-y", is_flag=True, help="Save what is shown without asking.")
def init(
    options: Options,
    refine: bool,
    provider: str | None,
    model: str | None,
    overwrite_style_guide: bool,
    yes: bool,
) -> None:
    """Find the project's framework, themes and design tokens, then save them if you agree."""
    session, as_json = options.session, options.mcp or options.pretty

    def call_here(name: str, /, **arguments: Any) -> Any:
        declared = BY_NAME[name]
        return plain_result(declared.invoke(Call(session.project, session.caller), declared.parse(arguments)))

    if (provider or model) and not refine:
        raise click.UsageError("--provider and --model need --refine.")
    call = session.call if refine or options.server else call_here
    options.explain_project()
    choices = {"requestedProviderId": provider, "requestedModel": model}
    state = call("init.start", skipAgentScan=not refine, skipAgentConfigs=not refine, **choices)
    draft = (state := _follow(call, state, quiet=as_json))["draft"]
    if state["error"] or not draft:
        raise AnnotaskError("conflict", state["error"] or "The scan was cancelled.")
    reviewed = {name: draft[name] for name in ("spec", "styleGuide", "directions")}
    reviewed["overwriteStyleGuide"] = overwrite_style_guide
    plan = call("init.preview", **reviewed)
    if not as_json:
        _show(draft, plan)
    agreed = yes or (not as_json and sys.stdin.isatty() and click.confirm("\nSave this?"))
    if agreed:
        call("init.commit", **reviewed, basis=plan["basis"])
    if as_json:
        options.print({"steps": state["steps"], "draft": draft, "files": plan["files"], "saved": agreed})
    else:
        say(
            "\nSaved." if agreed else "\nNothing was saved. Add --yes, or edit it on the shell's Set up page."
        )


def _follow(call: Callable[..., Json], state: Json, quiet: bool) -> Json:
    told = set()
    interrupt_on_signals()
    try:
        while True:
            for step in state["steps"]:
                is_news = step["status"] not in ("pending", "running") and step["id"] not in told
                if is_news and not quiet:
                    told.add(step["id"])
                    colour = "red" if step["status"] == "error" else None
                    say(
                        one_line(f"{step['label']}: {step['message']}", 600),
                        fg=colour,
                        dim=step["status"] == "skipped",
                    )
            if not state["running"]:
                return state
            time.sleep(_POLL_SECONDS * (10 if state["agentCli"] else 1))
            state = call("init.state")
    except KeyboardInterrupt:
        call("init.cancel")
        raise


def _show(draft: Json, plan: Json) -> None:
    for category in tokens.CATEGORIES:
        if listed := tokens.tokens_of(draft["spec"], category):
            say(f"\n{tokens.NAMES[category]}", bold=True)
        for token in listed:
            value, place = one_line(tokens.shown(token), 400), one_line(tokens.place_of(token), 200)
            say(f"  {one_line(token['role']):<24} {value:<36}  {place}")
    guide = next((file for file in plan["files"] if file["path"].endswith(".md")), None)
    if guide and guide["action"] != "keep":
        say("\nStyle guide", bold=True)
        say(indent(draft["styleGuide"].strip(), "  | ", lambda line: True))
    say()
    left_out = [f"{each['reason']}: {each['token']['role']}" for each in draft["setAside"]]
    for note in (*draft["notes"], *left_out):
        say(one_line(note, 400), fg="yellow")
    for file in plan["files"]:
        say(f"{_ACTIONS[file['action']]} {file['path']}", bold=True)
        is_listed_above = file["path"].endswith("design-spec.json") and file["action"] == "create"
        for change in [] if is_listed_above else file["changes"]:
            values = " -> ".join(filter(None, (change["before"], change["after"])))
            say(f"  {change['kind']:<8} {one_line(change['what'])}: {one_line(values, 200_000)}")
