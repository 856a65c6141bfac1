"""Which Dash callback fills which component."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.names import Names, Symbol

if TYPE_CHECKING:
    from annotask_jupyter.codebase.facts.python.widgets import Widget

_MAX_CHAIN = 8


def _ids(dependencies: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(one.rpartition(".")[0] for one in dependencies))


class Callbacks:
    """Get it with `code.table(Callbacks)`."""

    def __init__(self, code: Code) -> None:
        self._facts = code.table(Names).facts
        self._widgets: dict[str, dict[str, list[Widget]]] = {}
        """By id and file."""
        self._fillers: dict[str, list[Symbol]] = {}
        self._wiring: dict[Symbol, tuple[list[str], list[str]]] = {}
        for file, facts in self._facts.items():
            for widget in facts["widgets"]:
                self._widgets.setdefault(widget[6], {}).setdefault(file, []).append(widget)
            for source in facts["sources"]:
                if source["kind"] == "callback":
                    callback = Symbol(file, source["scope"])
                    self._wiring[callback] = source["inputs"], source["outputs"]
                    for key in _ids(source["outputs"]):
                        self._fillers.setdefault(key, []).append(callback)

    def _files(self, callback: Symbol, key: str) -> Iterable[str]:
        """Apps in one project share ids, so a component in the callback's own file hides the others."""
        files = self._widgets.get(key, {})
        return [callback.file] if callback.file in files or key.startswith("{") else files

    def _filling(self, file: str, key: str) -> list[Symbol]:
        found = [
            one for one in self._fillers.get(key, ()) if one.file == file or file in self._files(one, key)
        ]
        return [one for one in found if one.file == file] or found

    def filled_by(self, callback: Symbol) -> list[tuple[str, "Widget"]]:
        return [
            (file, widget)
            for key in _ids(self._wiring.get(callback, ([], []))[1])
            for file in self._files(callback, key)
            for widget in self._widgets.get(key, {}).get(file, ())
        ]

    def behind(self, file: str, cell: int, line: int, names: set[str]) -> list[Symbol]:
        """Those that fill the components on a line, and then those that fill their inputs."""
        around = [one for one in self._facts[file]["widgets"] if one[2] == cell and one[3] <= line <= one[4]]
        keys = [one[6] for one in [one for one in around if one[3] == line] or around[-1:]]
        keys += (f"{{{name}}}" for name in sorted(names) if around)
        found = list(dict.fromkeys(one for key in keys for one in self._filling(file, key)))
        for callback in found:
            for wanted in self._wiring[callback][0] if len(found) < _MAX_CHAIN else ():
                earlier = self._filling(callback.file, wanted.rpartition(".")[0])
                found += [one for one in earlier if wanted in self._wiring[one][1] and one not in found]
        return found
