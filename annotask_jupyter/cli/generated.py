"""A command for each operation that declares one. They parse, call and print, and hold no rules."""

import re
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from annotask_jupyter.cli.common import Options, project_command
from annotask_jupyter.core import jsonio
from annotask_jupyter.core.field_docs import field_docs
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.operations import Operation
from annotask_jupyter.workflows.lookup import BY_COMMAND


def command(name: str) -> click.Command | None:
    operation = BY_COMMAND.get(name)
    if operation is None or operation.command is None:
        return None
    fields, positional = operation.input.model_fields, operation.command.positional
    flags = [field for field in operation.command.fields or fields if field not in positional]
    params: list[click.Parameter] = [_argument(field, fields[field]) for field in positional]
    params += [field_option(operation.input, field, operation.command.defaults.get(field)) for field in flags]
    if "questions" in flags:
        params.append(click.Option(["--ask"], type=json_value, metavar="JSON", help="{message?, questions}"))

    def run(options: Options, ask: Any = None, **values: Any) -> int:
        given = {field: value for field, value in values.items() if value is not None and value != ()}
        arguments = given | _questions(ask)
        result = options.session.call(operation.name, **arguments)
        options.print(present(operation, result, arguments, as_tool=options.mcp))
        return 1 if isinstance(result, dict) and result.get("conflicts") else 0

    return project_command(name, params=params, help=operation.description)(run)


def present(operation: Operation, result: Any, arguments: Json, *, as_tool: bool) -> Any:
    """As upstream does, summarise what is read, and leave out empty values only for --mcp."""
    tool, is_read = operation.tool, operation.route and operation.route.method == "GET"
    if tool and as_tool:
        return tool.show(result, operation.parse(arguments))
    if tool and tool.present and is_read:
        return tool.present(result, operation.parse(arguments))
    return result


def _argument(name: str, field: FieldInfo) -> click.Argument:
    argument = click.Argument([name], required=field.is_required())
    argument.name = name  # click puts it in lower case
    return argument


def field_option(model: type[BaseModel], name: str, default: Any = None) -> click.Option:
    field, about = model.model_fields[name], field_docs(model).get(name, "")
    flag = "--" + re.sub(r"_|(?=[A-Z])", "-", name).lower()
    kind = _bare(field.annotation)
    settings: dict[str, Any] = {"help": about}
    if kind is bool:
        flag += f"/--no-{flag[2:]}" if field.default or default else ""
        settings |= {"is_flag": True, "default": None}
    elif kind in (str, int, float):
        settings |= {"type": kind}
    elif get_origin(kind) is Literal:
        choices = f"One of: {', '.join(get_args(kind))}."
        settings |= {"help": f"{about} {choices}".strip()}
    elif kind == list[str]:
        settings |= {"multiple": True, "help": f"{about} Repeat it for several.".strip()}
    else:
        settings |= {"type": json_value, "metavar": "JSON"}
    if default is not None:
        settings |= {"default": default, "show_default": True}
    return click.Option([flag, name], required=field.is_required() and default is None, **settings)


def _bare(annotation: Any) -> Any:
    """The type without `| None` and without its validators."""
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        members = [member for member in get_args(annotation) if member is not NoneType]
        return _bare(members[0]) if len(members) == 1 else annotation
    return annotation


def json_value(text: str) -> Any:
    try:
        return jsonio.decode(text.encode())
    except ValueError as problem:
        raise click.BadParameter(f"not JSON: {problem}.") from None


def _questions(ask: Any) -> Json:
    """Upstream's one flag for the two fields."""
    if ask is None:
        return {}
    if not isinstance(ask, dict) or not ask.get("questions"):
        raise click.BadParameter('it needs a "questions" list.', param_hint="--ask")
    return {"questions": ask["questions"], "question_context": ask.get("message")}
