"""The prompt library's routes."""

from pydantic import Field

from annotask_jupyter.core.errors import AnnotaskError, explained
from annotask_jupyter.core.models import Empty, Model, Ok, OpenModel
from annotask_jupyter.core.names import Name
from annotask_jupyter.core.operations import Call, Tool, octogent_route, operation
from annotask_jupyter.deck import prompts
from annotask_jupyter.deck.prompts import Prompt, PromptName

_ONE = "prompts/{prompt_id}"


class PromptList(Model):
    prompts: list[PromptName]


class CreatePrompt(Model):
    name: Name
    content: str = ""


class PromptRef(Model):
    prompt_id: Name


class GetTemplate(PromptRef, OpenModel):
    """Any other parameter is the value of a variable."""


class FilledPrompt(Model):
    name: str
    prompt: str


class SavePrompt(PromptRef):
    content: str
    expected: str | None = None
    """The text that your edit began from, empty for a new prompt. If it has changed, the answer is 409."""


class ProposePrompt(PromptRef):
    content: str = Field(min_length=1, max_length=100_000)
    """The whole template, as Markdown."""


class PreviewPrompt(Model):
    content: str
    variables: dict[str, str] = Field(default_factory=dict)


class PromptVariable(Model):
    name: str
    value: str | None
    """The one given, else the default. With neither, the placeholder stays."""


class PromptPreview(Model):
    prompt: str
    variables: list[PromptVariable]


class LibraryPrompt(Prompt):
    variables: list[str]
    builtinContent: str | None = None
    """The built-in text that this prompt of the user's hides."""
    proposal: str | None = None
    """A text that an agent has proposed for it."""
    problem: str | None = None
    """Why its file cannot be read."""


@operation("prompts.list", access="user", route=octogent_route("GET", "prompts"))
def list_prompts(call: Call, args: Empty) -> PromptList:
    """The prompt templates, the user's first."""
    return PromptList(prompts=prompts.listed(prompts.own_files(call.project)))


@operation("prompts.library", access="user", route=octogent_route("GET", "prompt-library"))
def library(call: Call, args: Empty) -> list[LibraryPrompt]:
    """Every template with its text and variables."""
    own, builtins, found = prompts.own_files(call.project), prompts.builtins(), []
    proposed = prompts.proposal_files(call.project)
    for one in prompts.listed(own):
        content, proposal, problem = "", None, None
        try:
            content = (
                prompts.read(call.project, own[one.name]) if one.name in own else builtins.get(one.name, "")
            )
            proposal = prompts.read(call.project, proposed[one.name]) if one.name in proposed else None
        except (AnnotaskError, OSError) as error:
            problem = explained(error).message
        found.append(
            LibraryPrompt(
                name=one.name,
                source=one.source,
                content=content,
                variables=prompts.variables_in(content),
                builtinContent=builtins.get(one.name) if one.source == "user" else None,
                proposal=proposal,
                problem=problem,
            )
        )
    return found


@operation("prompts.get", access="user", route=octogent_route("GET", _ONE))
def get_prompt(call: Call, args: GetTemplate) -> Prompt | FilledPrompt:
    """One template. With variables in the query, it is filled in."""
    prompt = prompts.get(call.project, args.prompt_id)
    if not args.model_extra:
        return prompt
    variables = {name: str(value) for name, value in args.model_extra.items()}
    values = prompts.values_for(call.project, prompt.content, variables)
    return FilledPrompt(name=prompt.name, prompt=prompts.fill(prompt.content, values))


@operation("prompts.preview", access="user", route=octogent_route("POST", "prompt-preview"))
def preview(call: Call, args: PreviewPrompt) -> PromptPreview:
    """A text filled in as a template would be. Nothing is saved."""
    values = prompts.values_for(call.project, args.content, args.variables)
    names = prompts.variables_in(args.content)
    return PromptPreview(
        prompt=prompts.fill(args.content, values),
        variables=[PromptVariable(name=name, value=values.get(name)) for name in names],
    )


@operation("prompts.create", access="user", grants=True, route=octogent_route("POST", "prompts", 201))
def create(call: Call, args: CreatePrompt) -> PromptName:
    """Save a template, over any of the same name."""
    return PromptName(name=prompts.save(call.project, args.name, args.content).name, source="user")


@operation("prompts.save", access="user", grants=True, route=octogent_route("PUT", _ONE))
def save(call: Call, args: SavePrompt) -> Prompt:
    """Save a template. Under a built-in's name, it is used in that one's place everywhere."""
    return prompts.save(call.project, args.prompt_id, args.content, args.expected)


@operation("prompts.delete", access="user", grants=True, route=octogent_route("DELETE", _ONE, 204))
def delete(call: Call, args: PromptRef) -> Ok:
    """Delete one of the user's templates. A built-in that it hid is used again."""
    prompts.delete(call.project, args.prompt_id)
    return Ok()


@operation(
    "prompts.propose",
    access="agent",
    route=octogent_route("PUT", f"{_ONE}/proposal"),
    tool=Tool("annotask_propose_prompt", renamed={"prompt_id": "name"}),
)
def propose(call: Call, args: ProposePrompt) -> Ok:
    """Propose the text of a prompt template. The user accepts or dismisses it on the Prompts page."""
    prompts.propose(call.project, args.prompt_id, call.cleaned(args.content))
    return Ok()


@operation("prompts.dismiss", access="user", route=octogent_route("DELETE", f"{_ONE}/proposal", 204))
def dismiss(call: Call, args: PromptRef) -> Ok:
    """Drop an agent's proposal. Saving its text as the template drops it too."""
    prompts.dismiss(call.project, args.prompt_id)
    return Ok()
