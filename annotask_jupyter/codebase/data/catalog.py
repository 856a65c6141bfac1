"""The project's data sources."""

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.core.jsonio import Json


def entries(code: Code) -> list[Json]:
    """In the shape of `DataEntry`, the most used first. Do not change them."""
    return []
