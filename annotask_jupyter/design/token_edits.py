"""The tokens that a reviewer can edit, and the one task that a set of edits becomes."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Empty, Model, Stored, not_blank
from annotask_jupyter.core.operations import Call, Route, operation
from annotask_jupyter.core.project import STORE_NAME, Project
from annotask_jupyter.design import following, spec, tokens
from annotask_jupyter.design.scan.model import MAX_VALUE
from annotask_jupyter.tasks.model import CreateTask, Task
from annotask_jupyter.tasks.operations import fields_of
from annotask_jupyter.tasks.store import TaskStore

MAX_EDITS = 500
_EDITS_IN_A_LINE = 2


def _one_value(text: str) -> str:
    if set(text) & set(";{}\n\r"):
        raise ValueError("a value is one line, with no semicolon or brace")
    return text.strip()


class TokenEdit(Model):
    category: tokens.Category
    role: Annotated[str, AfterValidator(not_blank), Field(max_length=200)]
    cssVar: str | None = Field(default=None, pattern=r"^--\S+$", max_length=200)
    """Needed for a new token, and where two tokens have one role."""
    theme_variant: str | None = None
    """A theme's id. The default theme's, if it is left out."""
    after: Annotated[str, AfterValidator(not_blank), AfterValidator(_one_value), Field(max_length=MAX_VALUE)]
    isNew: bool = False


class CommitTokens(CreateTask):
    type: Literal["theme_update"] = "theme_update"
    description: str = ""
    """Goes above the summary of the edits."""
    edits: list[TokenEdit] = Field(min_length=1, max_length=MAX_EDITS)


def editable(project: Project) -> Json:
    saved = spec.current(project)
    if any(tokens.every_token(saved)):
        return saved
    return spec.normalise(saved | following.scan(project)) | {"scanned": True}


def _refusal(index: int, field: str, problem: str) -> AnnotaskError:
    return AnnotaskError("validation_failed", f"edits.{index}.{field}: {problem}")


def _spelled_out(design: Json, edit: TokenEdit, index: int) -> Json:
    """With what the agent needs to find the token, in upstream's shape."""
    themes = {str(theme.get("id")): theme for theme in map(as_object, design["themes"])}
    theme = edit.theme_variant or design["defaultTheme"]
    if theme not in themes:
        raise _refusal(index, "theme_variant", f"there is no theme {theme!r}, only {', '.join(themes)}")
    siblings = tokens.tokens_of(design, edit.category)
    field, name = ("cssVar", edit.cssVar) if edit.cssVar else ("role", edit.role)
    token = next((each for each in siblings if each.get(field) == name), {})
    if not token and not edit.isNew:
        raise _refusal(index, field, f"{edit.category} has no token {name!r}")
    if not token and not edit.cssVar:
        raise _refusal(index, "cssVar", "a new token needs one")
    # A new token goes beside the last variable of its kind.
    variables = [each for _, each in tokens.every_token(design) if each.get("cssVar")]
    beside = token or [{}, *variables, *(each for each in siblings if each.get("cssVar"))][-1]
    values = as_object(token.get("values"))
    return {
        "category": edit.category,
        "role": edit.role,
        "cssVar": token.get("cssVar") or edit.cssVar,
        "source": token.get("source"),
        "theme_variant": theme,
        "theme_selector": themes[theme].get("selector"),
        "before": values.get(theme, values.get(design["defaultTheme"])),
        "after": edit.after,
        **following.place_in(beside, theme),
        "isNew": not token,
    }


def _summary(edits: list[Json], names_theme: bool) -> str:
    def said(edit: Json) -> str:
        name, value = (str(text).replace("`", "'") for text in (edit["role"], edit["after"]))
        change = f"add `{name}` as `{value}`" if edit["isNew"] else f"set `{name}` to `{value}`"
        return change + (f" ({edit['theme_variant']})" if names_theme else "")

    if len(edits) <= _EDITS_IN_A_LINE:
        return f"Tokens: {', '.join(map(said, edits))}"
    return "\n- ".join([f"Tokens: {len(edits)} changes\n", *map(said, edits)])


@operation("design.tokens", access="agent", route=Route("GET", "design-tokens"))
def get_tokens(call: Call, args: Empty) -> Stored[spec.DesignSpec]:
    """The design spec or, if that has no tokens, those that a scan finds now (`scanned` is then true)."""
    return Stored(jsonio.encode(editable(call.project)))


@operation("design.commit_tokens", access="user", route=Route("POST", "design-tokens/commit"))
def commit_tokens(call: Call, args: CommitTokens) -> Stored[Task]:
    """Make one `theme_update` task of edits to tokens. Of two edits to one value, the later holds."""
    design = editable(call.project)
    spelled = (_spelled_out(design, edit, index) for index, edit in enumerate(args.edits))
    edits = list(
        {(e["category"], str(e["cssVar"] or e["role"]), e["theme_variant"]): e for e in spelled}.values()
    )
    fields = {name: value for name, value in fields_of(args).items() if name != "edits"}
    if first := next((edit for edit in edits if edit["sourceFile"]), None):
        fields |= jsonio.without_empties({"file": first["sourceFile"], "line": first["sourceLine"]})
        if first["sourceLine"] and not first["isNew"]:
            fields["precision"] = "exact"
    summary = _summary(edits, names_theme=len(design["themes"]) > 1)
    fields |= {
        "type": args.type,
        "action": args.type,
        "description": f"{args.description.strip()}\n\n{summary}".strip(),
        "context": (args.context or {})
        | {
            "styling": as_object(design["framework"]).get("styling") or [],
            "specFile": f"{STORE_NAME}/{spec.SPEC_FILE}",
            "edits": edits,
        },
    }
    return Stored(call.project.service(TaskStore).create(fields, call.caller).data)
