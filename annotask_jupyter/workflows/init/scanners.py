"""The wizard's steps that fill the code index. Each counts what it found."""

from collections.abc import Callable
from dataclasses import dataclass

from annotask_jupyter.codebase.index.service import code_of
from annotask_jupyter.core.project import Project
from annotask_jupyter.workflows.init.model import StepId


@dataclass(frozen=True)
class Scanner:
    step: StepId
    label: str
    skip_flag: str
    noun: str
    count: Callable[[Project], int]


def _components(project: Project) -> int:
    from annotask_jupyter.codebase.components.service import whole_catalog

    return len(whole_catalog(project).entries)


def _data_sources(project: Project) -> int:
    from annotask_jupyter.codebase.data import catalog

    return len(catalog.entries(code_of(project)))


def _schemas(project: Project) -> int:
    from annotask_jupyter.codebase.schemas.catalog import catalog_of

    return len(catalog_of(project, code_of(project)).apis)


SCANNERS = (
    Scanner("components", "Components", "skipComponents", "component", _components),
    Scanner("data-sources", "Data sources", "skipDataSources", "data source", _data_sources),
    Scanner("api-schemas", "API schemas", "skipApiSchemas", "schema", _schemas),
)
