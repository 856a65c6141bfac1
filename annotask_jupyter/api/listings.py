"""Lists and texts that show well in a notebook, for the terminals and the deck."""

from html import escape
from typing import TYPE_CHECKING, ClassVar, TypeVar

from annotask_jupyter.api.results import ROWS_SHOWN, html_table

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

    def _cells(self, row: Row) -> list[object]:
        return [getattr(row, name) for name in self.columns.values()]

    def to_frame(self) -> "DataFrame":
        import pandas as pd

        return pd.DataFrame(map(self._cells, self), columns=[*self.columns])

    def _repr_html_(self) -> str:
        if not self:
            return f"<p>No {self.noun}.</p>"
        rows = (["" if cell is None else cell for cell in self._cells(row)] for row in self[:ROWS_SHOWN])
        more = f"<p>and {len(self) - ROWS_SHOWN:,} more</p>" if len(self) > ROWS_SHOWN else ""
        return html_table(rows, self.columns) + more
