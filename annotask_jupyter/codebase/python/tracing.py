"""Follows a value back to its sources, or on to the lines that it reaches."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.names import Names, Symbol
from annotask_jupyter.codebase.python.sources import Entry, Sources

if TYPE_CHECKING:
    from annotask_jupyter.codebase.python.flow import Flow, Read, Step

MAX_FILES, MAX_READS = 12, 5000


class Tracer:
    """Get it with `code.table(Tracer)`."""

    def __init__(self, code: Code) -> None:
        self._code, self._names, self._sources = code, code.table(Names), code.table(Sources)
        self._flows: dict[str, Flow] = {}
        self._mentions: dict[str, dict[str, list[Read]]] = {}

    def flow(self, file: str) -> "Flow":
        from annotask_jupyter.codebase.python.flow import Flow

        if file not in self._flows:
            built = Flow(file, self._code.read(file) if file in self._names.facts else b"")
            # Another request may have been first, and its steps mean nothing in a second flow.
            self._flows.setdefault(file, built)
        return self._flows[file]

    def meaning(self, file: str, read: "Read") -> Symbol | None:
        """The function, or another module's variable, that a name stands for."""
        name = read.name
        while name:
            if found := self._names.find(file, name, read.step.scope):
                is_defined = found.name in self._names.facts[found.file]["defined"]
                is_shadowed = read.givers and "." not in read.name
                return (
                    found if (is_defined and not is_shadowed) or (found.file != file and found.name) else None
                )
            name = name.rpartition(".")[0]
        return None

    def calls_of(self, file: str, function: Symbol) -> list["Read"]:
        if file not in self._mentions:
            by_last_name: dict[str, list[Read]] = {}
            for read in self.flow(file).reads:
                by_last_name.setdefault(self._names.full_name(file, read.name).rpartition(".")[2], []).append(
                    read
                )
            self._mentions[file] = by_last_name
        reads = self._mentions[file].get(function.name.rpartition(".")[2], ())
        return [read for read in reads if self.meaning(file, read) == function]

    def back(self, file: str, reads: Iterable["Read"]) -> Iterator[tuple[Entry, "Read"]]:
        """The sources behind some names, the nearest first, each with the last name on the way here."""
        # A function that was entered through one call must not be left through its other calls.
        pending = [(file, read, read, True) for read in reads]
        seen, files = {read for _, read, _, _ in pending}, {file}
        left: set[Step] = set()
        for where, read, local, may_leave in pending:
            local = read if where == file and may_leave else local
            for entry in self._sources.calls_at.get((where, read.step.cell, read.line), ()):
                yield entry, local
            more = [(where, one, may_leave) for giver in read.givers for one in giver.reads]
            if may_leave and (parameters := {one for one in read.givers if one.is_parameters} - left):
                left |= parameters
                calls = self.calls_of(where, Symbol(where, read.step.scope))
                more += ((where, one, True) for call in calls for one in self._arguments(where, call))
            found = self.meaning(where, read) or self._sources.method_named(read.name)
            if found and (found.file in files or len(files) < MAX_FILES):
                files.add(found.file)
                if (entry := self._sources.of_function.get(found, {})).get("cached"):
                    yield entry, local
                flow = self.flow(found.file)
                given = (one for step in flow.globals.get(found.name, ()) for one in step.reads)
                more += ((found.file, one, False) for one in (*flow.results(found.name), *given))
            for path, one, leaves in more:
                if one not in seen and len(seen) < MAX_READS:
                    seen.add(one)
                    pending.append((path, one, local, leaves))

    def _arguments(self, file: str, call: "Read") -> list["Read"]:
        reads = self.flow(file).at(call.step.cell, call.line)
        return [read for read in reads if read.name != call.name]

    def starts(self, entry: Entry) -> list[tuple[str, "Read"]]:
        """Where a source's value first appears."""
        file, function = entry["file"], Symbol(entry["file"], entry["name"])
        if self._sources.of_function.get(function) is entry and (calls := self._calls(function)):
            return calls
        reads = self.flow(file).at(entry.get("cell", -1), entry["line"], entry["line"])
        return [(file, read) for read in reads if read.line == entry["line"]][-1:]

    def _calls(self, function: Symbol) -> list[tuple[str, "Read"]]:
        last = function.name.rpartition(".")[2]
        others = (
            path
            for path, facts in self._names.facts.items()
            if any(name.endswith(last) for name in (*facts["called"], *facts["imports"].values()))
        )
        files = list(dict.fromkeys((function.file, *self._sources.callers.get(function, ()), *others)))
        return [(path, read) for path in files[:MAX_FILES] for read in self.calls_of(path, function)]

    def onward(self, entry: Entry) -> Iterator[tuple[str, "Read"]]:
        """Every name that holds a source's value, or something made from it."""
        pending = self.starts(entry)
        done: set[Step | Symbol] = set()
        for file, read in pending:
            yield file, read
            step, flow = read.step, self.flow(file)
            if step not in done and len(pending) < MAX_READS:
                done.add(step)
                pending += ((file, one) for one in flow.readers.get(step, ()))
                if step.is_result and (function := Symbol(file, step.scope)) not in done:
                    done.add(function)
                    pending += self._calls(function)
