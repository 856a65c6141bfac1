"""The steps that fill the code index. `run` returns a summary; without one, a step is `skipped`."""

from collections.abc import Callable
from dataclasses import dataclass

from annotask_jupyter.core.project import Project
from annotask_jupyter.workflows.init.model import StepId


@dataclass(frozen=True)
class Scanner:
    step: StepId
    label: str
    skip_flag: str
    run: Callable[[Project], str] | None = None


SCANNERS = (
    Scanner("components", "Components", "skipComponents"),
    Scanner("data-sources", "Data sources", "skipDataSources"),
    Scanner("api-schemas", "API schemas", "skipApiSchemas"),
)
