"""Lists and texts that show well in a notebook, for the terminals and the deck."""

from html import escape
from typing import TYPE_CHECKING, ClassVar, TypeVar

from annotask_jupyter.api.results import listing_html

if TYPE_CHECKING:
    from pandas import DataFrame

Row = TypeVar("Row")


class Text(str):
    """A string that a cell shows with its line breaks."""

    def _repr_html_(self) -> str:
        return f'<pre class="tex2jax_ignore mathjax_ignore" style="white-space:pre-wrap">{escape(self)}</pre>'


class Listing(list[Row]):
    noun: ClassVar[str]
    columns: ClassVar[dict[str, str]]
    """Each heading, and the attribute under it."""

    def to_frame(self) -> "DataFrame":
        import pandas as pd

        rows = [[getattr(row, name) for name in self.columns.values()] for row in self]
        return pd.DataFrame(rows, columns=[*self.columns])

    def _repr_html_(self) -> str:
        return listing_html(self.noun, self, self.columns)
