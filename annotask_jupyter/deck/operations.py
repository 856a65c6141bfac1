"""Operations on tentacles and their skills."""

from pydantic import Field

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Empty, Model, Ok
from annotask_jupyter.core.names import Name
from annotask_jupyter.core.operations import Call, Tool, octogent_route, operation
from annotask_jupyter.deck import context, files, folders, links, records, skills, tentacles, todos
from annotask_jupyter.deck.model import (
    DEFAULT_COLOR,
    Color,
    Line,
    Octopus,
    PlacedTodo,
    SkillNames,
    Tentacle,
    TentacleDetail,
    TentacleRef,
)
from annotask_jupyter.deck.seen import SeenTodos

ONE = "deck/tentacles/{tentacle_id}"


class ListTentacles(Model):
    brief: bool = False
    """Leave `todoItems` empty."""


class CreateTentacle(Model):
    name: Name
    """It is the id and the folder's name too."""
    description: str = Field(default="", max_length=100_000)
    """What this area covers. Its first line is shown in lists."""
    color: Color = DEFAULT_COLOR
    octopus: Octopus = Field(default_factory=Octopus)
    suggestedSkills: SkillNames = Field(default_factory=list)


class SetSkills(TentacleRef):
    suggestedSkills: SkillNames


class SetColor(TentacleRef):
    color: Color


class ImportedTentacles(Model):
    imported: list[Line]


def _sent(call: Call, reading: tentacles.Reading) -> Tentacle:
    call.project.service(SeenTodos).note(call.caller, reading.tentacle.tentacleId, reading.todos)
    return reading.whole()


def _for_agent(tentacle: Json, args: object = None) -> Json:
    shown = ("tentacleId", "displayName", "description", "vaultFiles", "suggestedSkills", "problem")
    items = [{"itemIndex": index, **item} for index, item in enumerate(tentacle["todoItems"])]
    return {name: tentacle[name] for name in shown} | {"todos": items}


@operation(
    "deck.list",
    access="agent",
    route=octogent_route("GET", "deck/tentacles"),
    tool=Tool("annotask_get_tentacles", present=lambda found, args: {"tentacles": [*map(_for_agent, found)]}),
)
def list_tentacles(call: Call, args: ListTentacles) -> list[Tentacle]:
    """List the tentacles: the project's areas of work, each with a CONTEXT.md, notes and todos."""
    found = tentacles.read_all(call.project)
    return [reading.tentacle if args.brief else _sent(call, reading) for reading in found]


@operation("deck.get", access="user", route=octogent_route("GET", ONE))
def get_tentacle(call: Call, args: TentacleRef) -> TentacleDetail:
    """One tentacle, with each todo's key, nesting, heading and task."""
    reading = tentacles.read_one(call.project, args.tentacle_id)
    tasks = links.open_tasks(call.project, reading.record, reading.todos)
    placed = [PlacedTodo(**todo._asdict(), taskId=tasks.get(at)) for at, todo in enumerate(reading.todos)]
    return TentacleDetail(**dict(reading.whole()), todos=placed)


@operation(
    "deck.create",
    access="agent",
    route=octogent_route("POST", "deck/tentacles", 201),
    tool=Tool("annotask_create_tentacle", fields=("name", "description"), present=_for_agent),
)
def create_tentacle(call: Call, args: CreateTentacle) -> Tentacle:
    """Make a tentacle, with a CONTEXT.md and an empty todo.md."""
    project, folder = call.project, call.project.store / folders.FOLDER / args.name
    text = "\n\n".join(filter(None, (f"# {args.name}", call.cleaned(args.description).strip()))) + "\n"
    text = context.with_skills(text, args.suggestedSkills)
    if context.parse(text).title is None:
        raise AnnotaskError("validation_failed", "name: must not be blank")
    folders.import_all(project)
    with records.editing(project) as known:
        if args.name.casefold() in map(str.casefold, folders.everywhere(project)):
            raise AnnotaskError("validation_failed", f"name: there is a tentacle {args.name} already")
        files.write(project, folder / files.CONTEXT, text, replacing=None)
        files.write(project, folder / files.TODO, todos.EMPTY, replacing=None)
        known.tentacles[args.name] = records.Record(color=args.color, octopus=args.octopus)
    return _sent(call, tentacles.read_one(project, args.name))


@operation("deck.delete", access="user", route=octogent_route("DELETE", ONE, 204))
def delete_tentacle(call: Call, args: TentacleRef) -> Ok:
    """Delete a tentacle and its files. Its terminals and tasks stay."""
    folders.remove(call.project, args.tentacle_id)
    return Ok()


@operation("deck.setColor", access="user", route=octogent_route("PATCH", ONE))
def set_color(call: Call, args: SetColor) -> Tentacle:
    """Change a tentacle's colour."""
    folders.writable(call.project, args.tentacle_id)
    with records.editing(call.project) as known:
        known.of(args.tentacle_id).color = args.color
    return tentacles.get(call.project, args.tentacle_id)


@operation("deck.import", access="user", route=octogent_route("POST", "deck/import"))
def import_tentacles(call: Call, args: Empty) -> ImportedTentacles:
    """Copy `.octogent/tentacles/` into the store now, as the first change would. The original stays."""
    return ImportedTentacles(imported=folders.import_all(call.project))


@operation("deck.skills", access="user", route=octogent_route("GET", "deck/skills"))
def list_skills(call: Call, args: Empty) -> list[skills.Skill]:
    """The skills in the project's `.claude/skills/`."""
    return skills.listed(call.project)


@operation("deck.setSkills", access="user", route=octogent_route("PATCH", f"{ONE}/skills"))
def set_skills(call: Call, args: SetSkills) -> Tentacle:
    """Rewrite the block of suggested skills in a tentacle's CONTEXT.md."""
    project = call.project
    path = files.named(folders.writable(project, args.tentacle_id), files.CONTEXT)
    with project.lock():
        before = files.read(project, path)
        files.write(project, path, context.with_skills(before or "", args.suggestedSkills), replacing=before)
    return tentacles.get(project, args.tentacle_id)
