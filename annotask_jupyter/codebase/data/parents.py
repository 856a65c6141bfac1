"""Follows a value that arrives as a prop up to the lines that make it in the component's parents."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from annotask_jupyter.codebase.bindings.classify import element
from annotask_jupyter.codebase.components.catalog import IS_TEST, Catalog
from annotask_jupyter.codebase.components.definitions import folded
from annotask_jupyter.codebase.components.model import Use
from annotask_jupyter.codebase.data.reading import Reading, names_in

_MOST_PARENTS, _MOST_LEVELS = 4, 3
_TAKES_PROPS = re.compile(r"=\s*(?:(?:this\.)?props\s*;?\s*$|\$props\(|defineProps|withDefaults)")


class Passed(NamedTuple):
    file: str
    prop: str
    feeding: dict[int, int]
    """As `Reading.feeding` gives it, for that prop alone."""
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
                feeding = reading.leading_to(use.line, names_in(prop["source"]))
                said = f"{prop['source']}\n{reading.text_of(feeding)}"
                yield Passed(use.file, prop["name"], feeding, said)
                if level < _MOST_LEVELS:
                    pending.append(
                        (use.file, use.line, names_read(reading, feeding, prop["source"]), level + 1)
                    )


def names_read(reading: Reading, feeding: dict[int, int], code: str) -> set[str]:
    """Those in `code` and in what leads to it. Taking the props apart reads none of them."""
    lines = (reading.text_of([line]) for line, hops in feeding.items() if hops)
    said = "\n".join([code, *(line for line in lines if not _TAKES_PROPS.search(line))])
    return {*names_in(said), *re.findall(r"\bprops\.(\w+)", said)}
