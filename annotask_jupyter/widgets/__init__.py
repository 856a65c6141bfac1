"""Panels that show Annotask's views in a notebook."""

from annotask_jupyter.widgets.panel import (
    AppPanel,
    EndpointsPanel,
    TasksPanel,
    TerminalPanel,
    UsagePanel,
    WireframePanel,
)

__all__ = ["AppPanel", "EndpointsPanel", "TasksPanel", "TerminalPanel", "UsagePanel", "WireframePanel"]
