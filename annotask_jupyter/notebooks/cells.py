"""A cell, apart from the file that it is written in."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.jsonio import Json, as_object


def joined(text: Any) -> str:
    """The format allows any text to be one string or a list of lines."""
    if isinstance(text, list):
        return "".join(line for line in text if isinstance(line, str))
    return text if isinstance(text, str) else ""


def digest(value: Any) -> str:
    return hashlib.sha256(jsonio.encode(value)).hexdigest()[:16]


@dataclass(eq=False)
class Cell:
    id: str
    """Empty for a cell with no id of its own, until it is given one."""
    type: str
    source: str
    value: Json = field(default_factory=dict)
    """All its fields, in format 4."""
    place: range = range(0)
    """Where it stands in its file's text."""
    rewritten: str = ""
    """The text to write instead, once it has been edited."""
    anonymous: bool = False
    """Whether the file gives it no id."""

    @property
    def hash(self) -> str:
        return digest([self.type, self.source])

    @property
    def outputs(self) -> list[Json]:
        outputs = self.value.get("outputs")
        return [output for output in outputs if isinstance(output, dict)] if isinstance(outputs, list) else []

    @property
    def execution_count(self) -> int | None:
        count = self.value.get("execution_count")
        return count if isinstance(count, int) else None

    @property
    def metadata(self) -> Json:
        return as_object(self.value.get("metadata"))

    def is_tagged(self, tag: str) -> bool:
        return isinstance(tags := self.metadata.get("tags"), list) and tag in tags

    def has_text_of(self, other: "Cell") -> bool:
        return (self.type, self.source) == (other.type, other.source)
