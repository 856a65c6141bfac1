"""What an embedded agent is told. It gets up front what it would otherwise fetch before its first edit."""

from collections.abc import Iterator
from contextlib import suppress

from annotask_jupyter.agents import personas, playbooks
from annotask_jupyter.agents.provider import Mode
from annotask_jupyter.agents.quoting import evidence, quoted
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.callers import AGENT
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Empty
from annotask_jupyter.core.operations import Call, plain_result
from annotask_jupyter.core.project import Project
from annotask_jupyter.design import spec
from annotask_jupyter.review import code_context
from annotask_jupyter.review.history import Histories
from annotask_jupyter.tasks import presenters
from annotask_jupyter.tasks.threads import Threads
from annotask_jupyter.workflows import todos

_REVIEWER_CHARACTERS = 200_000
_FACT_CHARACTERS = 60_000
_STYLE_GUIDE_CHARACTERS = 6000
_RENDERED_CHARACTERS = 1500
_RECENT_MESSAGES = 200
# These have a section of their own, or are of no use to the agent.
_NOT_FACTS = (
    *("description", "status", "feedback", "resolution", "blocked_reason", "agent_feedback", "notes"),
    *("screenshot_meta", "interaction_history", "permissionMode", "tokenUsage"),
)


def instructions(project: Project, task: Json, mode: Mode) -> str:
    """The same for like tasks, so that a provider can cache it."""
    persona, setting = personas.for_task(project, task), personas.setting_of(task)
    is_note_on_cell = setting == "notebook" and task.get("type") == "annotation"
    directions = persona.projectDirections.strip()
    parts = (
        playbooks.page("RUN.md"),
        persona.role,
        "" if is_note_on_cell else playbooks.playbook(task.get("type")),
        playbooks.playbook(setting),
        directions and f"## This project's directions\n\n{directions}",
        _style_guide(project),
        playbooks.page("WORKTREE.md") if project.worktree_id else "",
        playbooks.page("PLAN.md") if mode == "plan" else "",
    )
    return "\n\n".join(filter(None, parts))


def first_prompt(project: Project, task: Json) -> str:
    """For an agent with no memory of the task, which others may have tried before."""
    parts = (
        f"Do task {task['id']}.",
        _note(task),
        evidence("What was marked", _facts(task), _FACT_CHARACTERS),
        *_source(project, task),
        *todos.briefing(project, task),
        *_earlier_rounds(project, task),
        *_failed_check(project, task, 0),
        *_answers(task, 0),
        *_messages(project, task, 0),
    )
    return "\n\n".join(parts)


def follow_up(project: Project, task: Json, since_ms: int, *, ends_planning: bool = False) -> str:
    """For an agent that resumes its session, and last heard of the task at `since_ms`."""
    decisions = [as_object(entry) for entry in task.get("decisions") or ()]
    actions = [entry.get("action") for entry in decisions if entry.get("at", 0) >= since_ms]
    news = [*_answers(task, since_ms), *_messages(project, task, since_ms)]
    news += _failed_check(project, task, since_ms)
    if ends_planning:
        news.append("Planning is over and you may edit. Carry out your plan, with any later feedback.")
    if "denied" in actions:
        feedback = str(task.get("feedback") or "No reason was given.")
        news.insert(0, quoted("The reviewer denied your last attempt", feedback, _REVIEWER_CHARACTERS))
    if [action for action in actions if action in ("undone", "redone")][-1:] == ["undone"]:
        news.append("The reviewer undid some or all of your changes, so read again before you edit.")
    return "\n\n".join((f"Go on with task {task['id']}.", *news, _note(task), *_source(project, task)))


def _note(task: Json) -> str:
    note = "\n\n".join(str(task[field]) for field in ("description", "notes") if task.get(field))
    return quoted("The reviewer's note", note, _REVIEWER_CHARACTERS)


def _style_guide(project: Project) -> str:
    with suppress(AnnotaskError):
        if text := spec.get_style_guide.run(Call(project, AGENT), Empty()).content.strip():
            return quoted(
                "The project's style guide, `.annotask/STYLE_GUIDE.md`", text, _STYLE_GUIDE_CHARACTERS
            )
    return ""


def _facts(task: Json) -> str:
    facts = {name: value for name, value in presenters.agent_task(task).items() if name not in _NOT_FACTS}
    context = as_object(facts.get("context"))
    if len(rendered := str(context.get("rendered", ""))) > _RENDERED_CHARACTERS:
        cut = f"{rendered[:_RENDERED_CHARACTERS]}… (annotask_get_rendered_html has the rest)"
        facts["context"] = context | {"rendered": cut}
    return jsonio.encode(jsonio.without_empties(facts)).decode()


def _source(project: Project, task: Json) -> Iterator[str]:
    if not task.get("file"):
        return
    try:
        args = code_context.GetContext(task_id=task["id"])
        found = plain_result(code_context.get_context.run(Call(project, AGENT), args))
    except AnnotaskError as error:
        found = {"error": error.message}
    if "error" in found:
        yield evidence("Its source could not be read", found["error"])
        return
    if note := found.get("precision_note"):
        yield evidence("The line is approximate", note)
    if note := found.get("redaction_note"):
        yield note
    for cell in found.get("depends_on", ()):
        about = f"{_cell(cell)}, which supplies {', '.join(cell['defines'])}"
        yield evidence(about, cell["source"]) if "source" in cell else f"{about}, is too long to show here."
    first, last = found["excerpt_start_line"], found["excerpt_end_line"]
    place = _cell(found["cell"]) if "cell" in found else "The file"
    marked = f"; the mark is on line {found['line']}" if task.get("line") else ""
    if first > 1 and (imports := [line for line in found["imports"] if line not in found["excerpt"]]):
        yield evidence("Its imports", "\n".join(imports))
    yield evidence(f"{place}, lines {first} to {last}{marked}", found["excerpt"], _FACT_CHARACTERS)


def _cell(cell: Json) -> str:
    return f"Cell {jsonio.encode(cell['id']).decode()} with hash {cell['hash']}"


def _earlier_rounds(project: Project, task: Json) -> Iterator[str]:
    rounds = project.service(Histories).load(task["id"]).rounds
    for number, earlier in enumerate(rounds, 1):
        if earlier.resolution:
            yield evidence(f"Attempt {number} reported", earlier.resolution)
        if earlier.feedback:
            yield quoted(f"The reviewer denied attempt {number}", earlier.feedback, _REVIEWER_CHARACTERS)
    feedback = str(task.get("feedback") or "")
    if feedback and not any(feedback in (earlier.feedback or "") for earlier in rounds):
        yield quoted("The reviewer's feedback", feedback, _REVIEWER_CHARACTERS)


def _failed_check(project: Project, task: Json, since_ms: int) -> Iterator[str]:
    """Most agents can run no command, so they cannot find this out for themselves."""
    rounds = project.service(Histories).load(task["id"]).rounds
    check = next((one.check for one in reversed(rounds) if one.check), None)
    if check and check.failed and (check.endedAt or 0) >= since_ms:
        yield evidence("The project's check after the last attempt", f"{check.summary}\n\n{check.output}")
    recheck = next((one.recheck for one in reversed(rounds) if one.recheck), None)
    if recheck and (recheck.state == "still_there" or recheck.new) and recheck.at >= since_ms:
        yield evidence("What the page showed after the last attempt", "\n".join(recheck.lines))


def _answers(task: Json, since_ms: int) -> Iterator[str]:
    for exchange in map(as_object, task.get("agent_feedback") or ()):
        # `answered_at` is by the browser's clock, which can be behind ours.
        at = max(exchange.get("answered_at") or since_ms, exchange.get("asked_at") or 0)
        if exchange.get("answers") and at >= since_ms:
            asked = {question["id"]: question["text"] for question in exchange["questions"]}
            pairs = (
                f"Q: {asked.get(one['id'], one['id'])}\nA: {one['value']}" for one in exchange["answers"]
            )
            yield quoted("The reviewer's answers", "\n".join(pairs), _REVIEWER_CHARACTERS)


def _messages(project: Project, task: Json, since_ms: int) -> Iterator[str]:
    for message in project.service(Threads).read(task["id"], last=_RECENT_MESSAGES).messages:
        by_agent = any(as_object(message.get(who)).get("role") == "agent" for who in ("by", "editedBy"))
        if message.get("role") == "user" and not by_agent and message.get("ts", 0) >= since_ms:
            yield quoted("The reviewer wrote", str(message.get("content")), _REVIEWER_CHARACTERS)
