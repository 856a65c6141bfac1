"""What the agent is asked, and how its reply is checked and laid over the draft."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import Field, StringConstraints, ValidationError

from annotask_jupyter.agents.personas import Persona
from annotask_jupyter.agents.quoting import evidence
from annotask_jupyter.core import jsonio, paths
from annotask_jupyter.core.errors import AnnotaskError, invalid_input
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_json
from annotask_jupyter.design import tokens
from annotask_jupyter.workflows.init.model import InitDraft, Prose, SetAside

MAX_LISTED = 300
_KEYS = "rename|drop|add|styleGuide|directions"

INSTRUCTIONS = """\
You are describing a project's design conventions for the coding agents that will work on it later.
Read whatever you need, and change nothing. Nobody can answer questions. A person reviews your answer before
any of it is saved. Say only what the source shows: a short answer is better than a guessed one.
End your last message with one JSON object, in the form that the request gives."""
_TOKENS = """\
"rename": {"<key>": "<role>"} for tokens whose role does not say what they are for. Prefer roles such as
  primary, accent, background, surface, text, text-muted, border, danger, warning and success.
"drop": ["<key>"] for those that are not design tokens, or that belong to a library.
"add": [{"category", "role", "values": {"<theme id>": "<value>"}, "sourceFile", "sourceLine"}] for shared
  values that the scan cannot see, such as constants in Python or JavaScript and chart palettes. Each value
  must stand in that file exactly as you give it, one of them on that line. The categories are
  colors, typography.families, typography.scale, spacing and borders.radius.
"styleGuide": Markdown of under 60 lines: where styles go, how they are named, which components and helpers to
  reuse, and how charts and text are written here. Name tokens; do not repeat their values."""
_DIRECTIONS = """\
"directions": {"<persona id>": "<a few sentences>"} with what that persona should know of this project:
  where things are, and how to check a change. Leave out those for which you have nothing. The personas:"""

Role = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


class Addition(Model):
    category: tokens.Category
    role: Role
    values: dict[str, Annotated[str, Field(min_length=1, max_length=500)]] = Field(min_length=1)
    sourceFile: str
    sourceLine: int = Field(ge=1)


class Answer(Model):
    rename: dict[str, Role] = Field(default_factory=dict)
    drop: list[str] = Field(default_factory=list)
    add: list[object] = Field(default_factory=list, max_length=200)
    """Each is checked apart, so that a wrong one costs only itself."""
    styleGuide: Prose = ""
    directions: dict[str, Prose] = Field(default_factory=dict)


def prompt(draft: InitDraft, refine: bool, personas: Mapping[str, Persona]) -> str:
    spec = draft.spec
    facts = {name: spec[name] for name in ("framework", "themes", "icons", "components")}
    lines = [
        " | ".join([category, tokens.key_of(t), t["role"], tokens.shown(t), tokens.place_of(t)])
        for category, t in tokens.every_token(spec)
    ]
    found = [jsonio.encode(facts).decode(), "category | key | role | value | place", *lines[:MAX_LISTED]]
    if lines[MAX_LISTED:]:
        found.append(f"and {len(lines) - MAX_LISTED} more")
    asked = [_TOKENS] if refine else []
    if personas:
        asked += [_DIRECTIONS, *(f"  {persona.id}: {persona.takes}" for persona in personas.values())]
    scan = evidence("What a scan of the project found", "\n".join([*found, *draft.notes]), limit=60_000)
    return "\n".join(
        [scan, "", "Look at the project, then answer with these keys. Each is optional.", *asked]
    )


def parse(reply: str, secrets: Sequence[str] = ()) -> Answer:
    """The last JSON object in the reply that has one of our keys."""
    decoder, found, end = json.JSONDecoder(strict=False), None, 0
    for start in re.finditer(rf'\{{\s*"(?:{_KEYS})"\s*:', reply):
        if start.start() >= end:
            try:
                found, end = decoder.raw_decode(reply, start.start())
            except json.JSONDecodeError as problem:
                found, end = None, problem.pos
            except RecursionError:
                found, end = None, len(reply)
    if found is None:
        raise AnnotaskError(
            "validation_failed", "The agent's reply did not end with the JSON that was asked for."
        )
    try:
        jsonio.check_depth(found)
        given = jsonio.without_empties(jsonio.decode(json.dumps(found).encode()))
        return Answer.model_validate(redact_json(given, secrets))
    except ValidationError as problem:
        cause: Exception = invalid_input(problem)
    except (AnnotaskError, ValueError) as problem:
        cause = problem
    raise AnnotaskError("validation_failed", f"The agent's answer has the wrong form ({cause}).")


def _add(project: Project, draft: InitDraft, given: object) -> None:
    new = Addition.model_validate(given)
    listed = tokens.tokens_of(draft.spec, new.category)
    file = paths.readable(project, new.sourceFile, new.role).relative_to(project.root).as_posix()
    text = paths.read_text(project, file, new.role).lower()
    line = "".join(text.split("\n")[new.sourceLine - 1 : new.sourceLine])
    values = [value.lower() for value in new.values.values()]
    if not any(value in line for value in values) or not all(value in text for value in values):
        raise ValueError(f"{new.role}: its value is not at {file}:{new.sourceLine}")
    if unknown := new.values.keys() - {theme["id"] for theme in draft.spec["themes"]}:
        raise ValueError(f"{new.role}: there is no theme {min(unknown)}")
    if any(token["role"] == new.role for token in listed):
        raise ValueError(f"{new.role}: another token has that role")
    listed.append(new.model_dump(exclude={"category"}) | {"source": "agent", "sourceFile": file})


def refine(project: Project, draft: InitDraft, answer: Answer) -> str:
    """Changes the draft, and says how."""
    renamed = dropped = added = 0
    for category, token in list(tokens.every_token(draft.spec)):
        key, listed = tokens.key_of(token), tokens.tokens_of(draft.spec, category)
        if key in answer.drop:
            listed.remove(token)
            draft.setAside.append(SetAside(category=category, token=token, reason="Dropped by the agent"))
            dropped += 1
        elif (role := answer.rename.get(key)) and all(other["role"] != role for other in listed):
            token["role"] = role
            renamed += 1
    for given in answer.add:
        try:
            _add(project, draft, given)
            added += 1
        except (AnnotaskError, OSError, ValueError) as problem:
            cause = invalid_input(problem) if isinstance(problem, ValidationError) else problem
            draft.notes.append(f"A token from the agent was left out ({cause}).")
    guide = answer.styleGuide.strip()
    draft.styleGuide = f"{guide}\n" if guide else draft.styleGuide
    return f"{renamed} renamed, {dropped} dropped, {added} added" + ("; style guide drafted" if guide else "")
