"""The shapes of binding graphs and classifications. The answers are plain dicts, without null fields."""

from typing import Literal

from pydantic import Field

from annotask_jupyter.codebase.data.queries import InFile, NamedSource
from annotask_jupyter.core.models import Model


class GetBindings(NamedSource):
    method: str | None = None
    line: int | None = Field(default=None, ge=0)
    """The line that defines it, where one file has several of the name."""


class Site(Model):
    file: str
    line: int
    """Where the opening tag of the element starts, as in the page's stamps."""
    cell: str | None = None
    """For a notebook: the id of the cell that `line` counts in."""
    tag: str | None = None
    tainted_symbols: list[str]
    """The names through which the element reads the value."""


class PropEdge(Model):
    from_file: str
    from_line: int
    to_hint: str
    """The child's tag."""
    to_file: str | None = None
    """Left out for a component that is not the project's."""
    prop_name: str
    source_expr: str


class Diagnostic(Model):
    file: str
    analyzer: str
    note: str


class BindingGraph(Model):
    source_name: str
    sites: list[Site]
    prop_edges: list[PropEdge]
    partial: bool
    """The value may reach more than `sites`. `diagnostics` says where it was not followed."""
    diagnostics: list[Diagnostic] | None = None


class Classify(InFile):
    line: int = Field(ge=1)
    """A line of the element's opening tag, or of its call in Python."""
    tag: str | None = None
    """Which element, if the line has several."""
    cell: str | None = None
    """For a notebook: the id of the cell that `line` counts in."""


class Loop(Model):
    iterable: str
    alias: str | None = None


class PropBinding(Model):
    name: str
    kind: Literal["literal", "bound", "unknown"]
    source: str
    """A literal's value, or the expression."""
    expression_literal: bool | None = None
    """The literal is written as code, as in `size={3}`."""
    reason: str | None = None


class TextBinding(Model):
    kind: Literal["literal", "bound", "mixed", "none", "unknown"]
    source: str | None = None
    reason: str | None = None


class Classification(Model):
    file: str
    line: int
    cell: str | None = None
    tag: str | None = None
    analyzer: Literal["vue-sfc", "jsx", "svelte", "template", "python", "none"]
    """`template` is HTML, with or without Jinja's or Django's syntax."""
    loop: Loop | None = None
    """The innermost loop around the element: an edit there changes every item."""
    props: list[PropBinding]
    text: TextBinding
    excerpt_hash: str
    """Of the line and five on each side, as `code.excerpt` gives it."""
    error: str | None = None
