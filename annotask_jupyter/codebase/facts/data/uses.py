"""Where a file uses the names that may be data sources. Which of them are is known only across files."""

import re
from collections.abc import Collection, Iterable

from annotask_jupyter.codebase.facts.data.file import File, line_of
from annotask_jupyter.codebase.facts.data_names import is_likely_source
from annotask_jupyter.codebase.facts.source import field

_UNIMPORTED = (re.compile(rb"use[A-Z]\w*(?=[(<])"), re.compile(rb"fetch[A-Z]\w*(?=[(<])"))
_MEMBER = re.compile(rb"\s*\??\.([\w$]+(?:\s*\.[\w$]+)?)")
_NOT_A_USE = frozenset(
    ("import_specifier", "export_specifier", "import_clause", "namespace_import", "type_query")
)


def _line(file: File, at: int, end: int) -> int | None:
    """None for a comment, a string, a property of that name, an import, and the definition itself."""
    data = file.data
    if not (node := file.node(at, end)):
        is_code = data[at - 1] not in b"'\"-/<." or data.endswith((b"...", b'="'), 0, at)
        return file.line_at(at) if is_code and file.is_expression(at) else None
    if node.type not in ("identifier", "shorthand_property_identifier") or node.end_byte != end:
        return None
    is_plain = data[end : end + 1] in b"(." and data[at - 2 : at] not in (b"n ", b"* ")
    if not is_plain and (parent := node.parent):
        if parent.type in _NOT_A_USE or node in (field(parent, "name"), field(parent, "pattern")):
            return None
        if parent.type in ("export_statement", "array_pattern", "formal_parameters"):
            return None
    return line_of(node)


def of_names(file: File, names: Collection[str]) -> dict[str, list[int]]:
    """The lines of each name. `api.list` has those where a member of it is used."""
    found: dict[str, list[int]] = {}
    for name, at in file.places_of(names):
        if line := _line(file, at, end := at + len(name.encode())):
            part = _MEMBER.match(file.data, end)
            dotted = f"{name}.{''.join(part[1].decode().split())}" if part else name
            found.setdefault(dotted, []).append(line)
    return found


def find(file: File, own: Iterable[str]) -> dict[str, list[int]]:
    imported = (name for name, origin in file.imported.items() if is_likely_source(name, *origin))
    called = (name.decode() for cue in _UNIMPORTED for name in cue.findall(file.data))
    unimported = (name for name in called if name not in file.imported)
    return of_names(file, dict.fromkeys((*imported, *unimported, *(name.partition(".")[0] for name in own))))
