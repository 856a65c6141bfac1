"""Finds one operation without importing them all, which would be most of a command's time."""

import json
from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from annotask_jupyter.core.operations import Operation

# `make generate` writes it from the registry.
_PLACES = json.loads(Path(__file__).with_name("places.json").read_bytes())


class _Lazy(Mapping[str, "Operation"]):
    def __init__(self, places: Mapping[str, str]) -> None:
        self._places = places

    def __getitem__(self, key: str) -> "Operation":
        module, _, name = self._places[key].partition(":")
        declared: Operation = getattr(import_module(f"annotask_jupyter.{module}"), name)
        return declared

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


BY_NAME, BY_COMMAND = _Lazy(_PLACES["operations"]), _Lazy(_PLACES["commands"])
COMMAND_SUMMARIES: dict[str, str] = _PLACES["summaries"]
