"""Follows a value that arrives as a prop up to the lines that make it in the component's parents."""

from collections.abc import Iterator
from typing import NamedTuple

from annotask_jupyter.codebase.bindings.classify import element
from annotask_jupyter.codebase.components.catalog import IS_TEST, Catalog
from annotask_jupyter.codebase.components.definitions import folded
from annotask_jupyter.codebase.components.model import Use
from annotask_jupyter.codebase.data.reading import Reading, Trail, names_in

_MOST_PARENTS, _MOST_LEVELS = 4, 3


class Passed(NamedTuple):
    file: str
    prop: str
    trail: Trail
    said: str


def _uses(catalog: Catalog, file: str, line: int) -> list[Use]:
    return [
        use
        for entry in catalog.entries
        if entry.file == file and entry.defined and entry.defined["line"] <= line <= entry.defined["endLine"]
        for use in entry.uses
        if use.attributes > 0 and not IS_TEST.search(use.file)
    ]


def passed_to(catalog: Catalog, file: str, line: int, read: set[str]) -> Iterator[Passed]:
    """The nearest first. `read` are the names that the line's value is made of."""
    pending = [(file, line, read, 1)]
    for file, line, read, level in pending:
        wanted = set(map(folded, read))
        for use in _uses(catalog, file, line)[: _MOST_PARENTS // level]:
            data = catalog.code.read(use.file)
            given = element.classify(use.file, data.decode("utf-8-sig", "replace"), use.line, use.tag)[
                "props"
            ]
            bound = [one for one in given if one["kind"] == "bound" and folded(one["name"]) in wanted]
            reading = Reading(use.file, data)
            for prop in bound[:_MOST_PARENTS]:
                trail = reading.leading_to(use.line, names_in(prop["source"]))
                yield Passed(
                    use.file, prop["name"], trail, f"{prop['source']}\n{reading.text_of(trail.lines)}"
                )
                if level < _MOST_LEVELS:
                    pending.append((use.file, use.line, trail.names, level + 1))
