"""The code index's answers, as dicts and lists that show well in a notebook. They are too many to check."""

from html import escape
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from annotask_jupyter.api.results import listing_html
from annotask_jupyter.core.jsonio import Json

if TYPE_CHECKING:
    from pandas import DataFrame


def place_of(file: str | None, line: int | None, cell: str | None = None) -> str:
    if cell:
        return f"{file}, cell {cell}, line {line}"
    return f"{file}:{line}" if file and line else file or ""


def code_html(text: str) -> str:
    return f'<pre style="text-align:left">{escape(text)}</pre>'


class Record(dict[str, Any]):
    """Fields read as attributes or by key. As an attribute, an `optional` one that it lacks is None."""

    optional: ClassVar[tuple[str, ...]] = ("cell", "import_path")

    def __getattr__(self, name: str) -> Any:
        if name in self or name in self.optional:
            return self.get(name)
        raise AttributeError(name)

    @property
    def location(self) -> str:
        return place_of(self.get("file") or self.get("sourceFile"), self.get("line"), self.get("cell"))


Row = TypeVar("Row", bound=Record)


class Records(list[Row]):
    noun: ClassVar[str]
    shown: ClassVar[tuple[str, ...]]
    """The columns in a notebook. The last is a figure."""
    columns: ClassVar[tuple[str, ...]]
    """Those of the frame."""

    def to_frame(self) -> "DataFrame":
        import pandas as pd

        rows = [[getattr(row, name) for name in self.columns] for row in self]
        return pd.DataFrame(rows, columns=[*self.columns]).astype({"line": "Int64"})

    def _repr_html_(self) -> str:
        return listing_html(self.noun, self, {name: name for name in self.shown}, figures=1)


class Examples(Records[Record]):
    noun = "examples"
    columns = ("file", "cell", "line", "snippet", "import_path")

    @classmethod
    def of(cls, answer: Json) -> Self:
        return cls(map(Record, answer["examples"]))

    def _repr_html_(self) -> str:
        parts = (f"<p><code>{escape(one.location)}</code></p>{code_html(one.snippet)}" for one in self)
        return "".join(parts) or super()._repr_html_()
