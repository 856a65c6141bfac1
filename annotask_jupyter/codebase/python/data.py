"""Python's data sources, for the operations that also serve JavaScript's. A `cell` is an index here."""

import re
from typing import Any

from annotask_jupyter.codebase import excerpts
from annotask_jupyter.codebase.data.model import Use
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.python.components import version_of
from annotask_jupyter.codebase.python.context import context
from annotask_jupyter.codebase.python.names import Names, Symbol
from annotask_jupyter.codebase.python.sources import Entry, Sources
from annotask_jupyter.codebase.python.tracing import Tracer

__all__ = ["context", "details", "entries", "libraries", "uses"]

_SIGNATURE = re.compile(
    r"\s*((?:async\s+)?(?:def|class)\s.*?(?:\)\s*->\s*(.*?))?):\s*(?:#[^\n]*)?$", re.S | re.M
)
_CANDIDATE_KEYS = (
    "name",
    "kind",
    "python_kind",
    "file",
    "line",
    "cell",
    "endpoint",
    "method",
    "query",
    "via",
)
_MAX_SIBLINGS, _MAX_SIGNATURE_LINES = 30, 30


def entries(code: Code) -> list[Entry]:
    return code.table(Sources).entries


def libraries(code: Code) -> list[dict[str, Any]]:
    found = []
    for name, calls in sorted(code.table(Sources).patterns.items()):
        if name != "sql":
            version = {"version": asked} if (asked := version_of(code, name)) else {}
            found.append({"name": name, "detected_patterns": sorted(calls)} | version)
    return found


def _own(code: Code, entry: Entry) -> Entry:
    """The catalog's own dict, of which `entry` may be a copy."""
    same = (one for one in code.table(Sources).in_file[entry["file"]] if one["line"] == entry["line"])
    return next(
        (one for one in same if all(entry.get(key) == one.get(key) for key in ("name", "cell"))), entry
    )


def uses(code: Code, entry: Entry) -> list[Use]:
    """A function's calls, or the lines that read a variable. Without any, the source itself."""
    tracer, names, entry = code.table(Tracer), code.table(Names), _own(code, entry)
    reads = [] if entry["python_kind"] in ("view", "callback") else tracer.starts(entry)
    if entry["name"] in entry.get("hint_symbols", ()):
        reads += [(file, one) for file, read in reads for one in tracer.flow(file).readers.get(read.step, ())]
    found = []
    for file, read in reads:
        is_imported = file != entry["file"] and read.name.partition(".")[0] in names.facts[file]["imports"]
        module = names.full_name(file, read.name).rpartition(".")[0] if is_imported else None
        found.append(Use(file, read.line, module, None if read.step.cell < 0 else read.step.cell))
    return list(dict.fromkeys(found)) or [Use(entry["file"], entry["line"], None, entry.get("cell"))]


def _candidate(entry: Entry) -> dict[str, Any]:
    return {key: entry[key] for key in _CANDIDATE_KEYS if key in entry}


def details(code: Code, entry: Entry, context_lines: int) -> dict[str, Any]:
    """A `DataDetails`."""
    entry, tracer, sources = _own(code, entry), code.table(Tracer), code.table(Sources)
    file, facts = entry["file"], code.table(Names).facts[entry["file"]]
    excerpt, first, last = excerpts.around(code, file, entry.get("cell"), entry["line"], context_lines)
    found = _candidate(entry) | {
        "resolved_by": "tree-sitter",
        "confidence": "high",
        "body_excerpt": excerpt,
        "excerpt_start_line": first,
        "excerpt_end_line": last,
        "imports": sorted(set(facts["imports"].values())),
        "siblings": [_candidate(one) for one in sources.in_file[file] if one is not entry][:_MAX_SIBLINGS],
    }
    if Symbol(file, entry["name"]) in sources.of_function:
        start = facts["defined"][entry["name"]][1]
        lines = excerpts.lines(code, file, entry.get("cell"), start, start + _MAX_SIGNATURE_LINES - 1)
        if head := _SIGNATURE.match("\n".join(lines)):
            found |= {"signature": " ".join(head[1].split())} | ({"return_type": head[2]} if head[2] else {})
        behind = {id(one): one for one, _ in tracer.back(file, tracer.flow(file).results(entry["name"]))}
        found["endpoints"] = [_candidate(one) for one in behind.values()][:_MAX_SIBLINGS]
    return found
