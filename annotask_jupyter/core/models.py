"""Bases and small shapes shared by the operations' inputs and outputs."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler
from pydantic_core import CoreSchema, core_schema

from annotask_jupyter.core.field_docs import field_docs


class Model(BaseModel):
    # Built on first use: a CLI call needs two or three of the hundreds of models.
    model_config = ConfigDict(defer_build=True)

    @classmethod
    def __get_pydantic_json_schema__(cls, shape: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler(shape)
        properties = handler.resolve_ref_schema(schema).get("properties", {})
        for name, text in field_docs(cls).items():
            if (field := cls.model_fields.get(name)) and (key := field.alias or name) in properties:
                properties[key]["description"] = text
        return schema


class OpenModel(Model):
    """A shape that keeps the keys it does not know."""

    model_config = ConfigDict(extra="allow")


class Empty(Model):
    pass


class Ok(Model):
    ok: Literal[True] = True


M = TypeVar("M")


@dataclass(frozen=True, slots=True)
class Stored(Generic[M]):
    """JSON of shape M that is sent as it is kept, without being parsed and checked again."""

    data: bytes
    shown: Callable[[], bytes] | None = None
    """A quicker way to the JSON that the operation's tool would show for it."""
    etag: str | None = None
    """It differs whenever the answer does, so a caller that has this one need not get it again."""


@dataclass(frozen=True, slots=True)
class Image:
    data: bytes
    mime_type: str = "image/png"


class Markdown(str):
    """Over HTTP it is the whole reply, as `text/markdown`. Elsewhere it is a string."""

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> CoreSchema:
        return core_schema.str_schema()


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def new_id(prefix: str, random_digits: int) -> str:
    return f"{prefix}-{now_ms()}-{secrets.token_hex(random_digits)[:random_digits]}"
