"""Tasks as an agent reads them: without what only the UI needs."""

from typing import Any

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.tasks.checkpoint import VERSION
from annotask_jupyter.tasks.log import Entry
from annotask_jupyter.tasks.model import ListTasks

_SUMMARY_CHARACTERS = 2000
_UI_ONLY = ("visual", "anchor", "createdAt", "updatedAt", "createdBy", "decisions")
_SUMMARY = (
    *("id", "type", "status", "description", "file", "line", "component", "action", "screenshot", "mfe"),
    *("precision", "precision_note", "cell", "route", "viewport", "feedback", "blocked_reason", "resolution"),
    "worktree",
)
_ELEMENT = (
    *("element_tag", "element_classes", "element_text", "selected_text", "fragment_url", "region_note"),
    *("from_element_tag", "from_element_classes", "from_element_text"),
)
_PLACE = ("tag", "text", "file", "line", "precision")
_SUMMARY_ELEMENTS, _SUMMARY_USES = 20, 2
_BY_TYPE = {
    "perf_fix": ("metric", "value", "unit", "severity", "category", "findingId"),
    "a11y_fix": ("rule", "impact", "helpUrl"),
    "error_fix": ("level", "occurrences", "errorId"),
    "theme_update": ("category", "role", "before", "after", "cssVar"),
}


def _items(value: object) -> list[Json]:
    return [as_object(item) for item in value] if isinstance(value, list) else []


def _pick(source: Json, names: tuple[str, ...]) -> Json:
    return {name: value for name in names if (value := source.get(name)) is not None}


def _short(value: Any) -> Any:
    is_long = isinstance(value, str) and len(value) > _SUMMARY_CHARACTERS
    return f"{value[:_SUMMARY_CHARACTERS]}… (cut; read the task for the rest)" if is_long else value


def _scheme(task: Json) -> Any:
    scheme = task.get("color_scheme")
    return scheme.get("scheme") if isinstance(scheme, dict) else scheme


def _people(task: Json) -> Json:
    """Only a login with a name has anything to tell an agent."""
    denials = [entry for entry in _items(task.get("decisions")) if entry.get("action") == "denied"]
    people = {"created_by": task.get("createdBy"), "denied_by": denials[-1].get("by") if denials else None}
    return {key: name for key, who in people.items() if (name := as_object(who).get("name"))}


def _place(element: Json) -> Json:
    return {name: _short(value) for name, value in _pick(element, _PLACE).items() if value != ""}


def agent_task(task: Json, args: object = None) -> Json:
    shown = {name: value for name, value in task.items() if name not in _UI_ONLY} | _people(task)
    return shown | {"color_scheme": _scheme(task)} if "color_scheme" in task else shown


def trimmed_task(task: Json, args: object = None) -> Json:
    """Of the answered questions, only the last set still matters."""
    exchanges = _items(task.get("agent_feedback"))
    answered = [entry for entry in exchanges if entry.get("answered_at")]
    waiting = [entry for entry in exchanges if not entry.get("answered_at")]
    return agent_task(task | {"agent_feedback": answered[-1:] + waiting} if exchanges else task)


def listed_task(task: Json) -> Json:
    shown = trimmed_task(task)
    shown.pop("interaction_history", None)
    as_object(shown.get("context")).pop("rendered", None)
    return shown


def summary(task: Json) -> Json:
    context, kind = as_object(task.get("context")), str(task.get("type"))
    component = as_object(context.get("component"))
    source = next(iter(_items(as_object(task.get("data_context")).get("sources"))), {})
    selected = _items(context.get("elements")) if kind == "annotation" else []
    to_element = as_object(context.get("to_element"))
    derived = {
        "placement": task.get("placement") if kind == "section_request" else None,
        "color_scheme": _scheme(task),
        "attempts": len(_items(task.get("agent_feedback"))) or None,
        "component_name": component.get("name"),
        "component_library": component.get("library"),
        "component_file": component.get("file") if component.get("file") != task.get("file") else None,
        "data_context_summary": f"{source.get('kind')}:{source.get('name')}" if source else None,
        "response_schema_ref": source.get("response_schema_ref"),
        "response_schema_in_repo": source.get("schema_in_repo"),
        "used_at": [_place(use) for use in _items(context.get("used_at"))[:_SUMMARY_USES]] or None,
        "to_element": (to_element and _place(to_element)) or None,
        "elements": [_place(element) for element in selected[:_SUMMARY_ELEMENTS]] or None,
        "element_count": len(selected) or None,
        "change_count": len(_items(context.get("changes"))) if kind == "style_update" else None,
    }
    element = {name: context[name] for name in _ELEMENT if context.get(name)}
    whole = _pick(task, _SUMMARY) | _pick(derived, tuple(derived)) | element | _people(task)
    whole |= _pick(context, _BY_TYPE.get(kind, ()))
    for name, value in whole.items():
        if type(value) is str and len(value) > _SUMMARY_CHARACTERS:  # a call for each is a third of the time
            whole[name] = _short(value)
    return whole


def task_list(listing: Json, args: ListTasks) -> Json:
    tasks = [listed_task(task) if args.detail else summary(task) for task in listing["tasks"]]
    return {"version": listing["version"], "total": listing["total"], "count": len(tasks), "tasks": tasks}


def summary_list(entries: list[Entry], total: int) -> bytes:
    """What the tool shows for `task_list`, with each summary made only once."""
    for entry in entries:
        if not entry.summary:
            entry.summary = jsonio.encode(jsonio.without_empties(summary(entry.task())))
    head = {"version": VERSION, "total": total, "count": len(entries)}
    return (
        jsonio.encode_with(head, "tasks", [entry.summary for entry in entries])
        if entries
        else jsonio.encode(head)
    )
