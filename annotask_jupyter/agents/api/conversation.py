"""A conversation, in a form that belongs to no protocol."""

from typing import Annotated, Any, Literal

from pydantic import Field

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.models import Model


class Picture(Model):
    mime_type: str
    data: str
    """In base64."""

    @property
    def url(self) -> str:
        return f"data:{self.mime_type};base64,{self.data}"


class Prompt(Model):
    role: Literal["user"] = "user"
    text: str


class Use(Model):
    """The model's call of a tool."""

    id: str
    name: str
    input: Json | str
    """A string where the model wrote something other than a JSON object."""

    @classmethod
    def parse(cls, id: str, name: str, arguments: str) -> "Use":
        try:
            value = jsonio.decode(arguments.encode(errors="replace").strip() or b"{}")
        except ValueError:
            value = None
        return cls(id=id, name=name, input=value if isinstance(value, dict) else arguments)

    @property
    def arguments(self) -> str:
        """Servers refuse a history that holds broken JSON, even their own model's."""
        return jsonio.encode(jsonio.as_object(self.input)).decode()


class Reply(Model):
    role: Literal["assistant"] = "assistant"
    text: str = ""
    uses: list[Use] = Field(default_factory=list)
    end: Literal["done", "length", "refusal"] = Field(default="done", exclude=True)
    native: Any = Field(default=None, exclude=True)
    """The reply in its protocol's own form, with signed reasoning. It is never saved: a signature holds only
    while all that came before is unchanged, and a transcript is redacted."""


class Result(Model):
    role: Literal["tool"] = "tool"
    id: str = ""
    text: str
    is_error: bool = False
    pictures: list[Picture] = Field(default_factory=list, exclude=True)


Entry = Annotated[Prompt | Reply | Result, Field(discriminator="role")]
