"""The components of the JavaScript packages that the workspace depends on directly and has installed."""

from annotask_jupyter.codebase.libraries.service import of

__all__ = ["of"]
