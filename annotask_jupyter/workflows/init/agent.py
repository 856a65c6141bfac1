"""The agent's two steps, done in one `plan` turn. Whatever goes wrong, the scan's draft stays."""

from collections.abc import Mapping

from annotask_jupyter.agents import settings
from annotask_jupyter.agents.events import Event
from annotask_jupyter.agents.model import Choices
from annotask_jupyter.agents.personas import Persona
from annotask_jupyter.core.errors import AnnotaskError, explained
from annotask_jupyter.core.jsonio import as_object
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_text
from annotask_jupyter.workflows.init import answer
from annotask_jupyter.workflows.init.commit import saved_personas
from annotask_jupyter.workflows.init.model import InitDraft, InitUsage, StartInit, StepId
from annotask_jupyter.workflows.init.progress import Progress

MAX_LINES, MAX_LINE = 500, 200


def _line(event: Event) -> str:
    if event.kind == "tool_call":
        return " ".join(
            [event.name, *(each for each in as_object(event.input).values() if isinstance(each, str))]
        )
    if event.kind == "text" and event.starts_message:
        return "Writing…"
    return event.text if event.kind == "notice" else ""


def _ask(project: Project, progress: Progress, prompt: str, args: StartInit) -> answer.Answer:
    from annotask_jupyter.workflows.runs import errands

    def show(event: Event) -> None:
        if (line := _line(event)) and not progress.ended.is_set():
            with progress.changing() as state:
                shown = " ".join(redact_text(line, job.secrets).split())[:MAX_LINE]
                state.agentLines = [*state.agentLines, shown][-MAX_LINES:]

    choices = Choices(
        providerId=args.requestedProviderId,
        model=args.requestedModel,
        effort=args.requestedEffort,
        mode="plan",
    )
    # Held throughout, so that neither an event nor a cancel can come before the job is known.
    with progress.advancing() as state:
        job = errands.start(
            project,
            scope="init",
            instructions=answer.INSTRUCTIONS,
            prompt=prompt,
            choices=choices,
            on_event=show,
        )
        state.agentCli, progress.stop_agent = job.run.providerId, job.stop
    run = job.wait()
    with progress.advancing() as state:
        state.tokenUsage = InitUsage(**run.usage.model_dump()) if run.usage else None
    if run.state != "done":
        raise AnnotaskError(
            "agent_not_ready", run.problem.message if run.problem else "The agent was stopped."
        )
    return answer.parse(job.reply, job.secrets)


def _suggest(draft: InitDraft, given: answer.Answer, personas: Mapping[str, Persona]) -> str:
    draft.directions = {name: text for name in personas if (text := given.directions.get(name, "").strip())}
    return ", ".join(personas[name].name for name in draft.directions) or "None suggested"


def consult(project: Project, progress: Progress, scanned: InitDraft, args: StartInit) -> None:
    skips: dict[StepId, bool] = {"agent-scan": args.skipAgentScan, "agent-configs": args.skipAgentConfigs}
    steps = [step for step in skips if not skips[step]]
    for step in skips:
        progress.mark(step, *(("skipped", "Not asked for") if skips[step] else ("running", None)))
    if not steps:
        return
    try:
        if not (args.requestedProviderId or settings.read(project).providerId):
            for step in steps:
                progress.mark(step, "skipped", "No agent is chosen in Settings")
            return
        personas = {} if args.skipAgentConfigs else saved_personas(project)
        given = _ask(project, progress, answer.prompt(scanned, not args.skipAgentScan, personas), args)
    except (AnnotaskError, OSError) as error:
        for step in steps:
            progress.mark(step, "error", explained(error).message)
        return
    draft = scanned.model_copy(deep=True)
    summaries = {
        step: answer.refine(project, draft, given)
        if step == "agent-scan"
        else _suggest(draft, given, personas)
        for step in steps
    }
    with progress.advancing() as state:
        state.draft = draft
        for step, summary in summaries.items():
            progress.mark(step, "success", summary)
