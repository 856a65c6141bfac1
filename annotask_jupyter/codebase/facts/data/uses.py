"""Where a file uses the names that may be data sources. Which of them are is known only across files."""

import re
from collections.abc import Iterable, Iterator

from annotask_jupyter.codebase.facts.data.file import File, field, line_of
from annotask_jupyter.codebase.facts.data_libraries import LIBRARIES, library_kind, package_of

_NO_DATA = frozenset(("react", "react-dom", "vue", "lodash", "clsx", "zod", "date-fns", "lucide-react"))
_NOT_SCRIPTS = (".vue", ".svelte", ".astro", ".css")
_SOURCE_LIKE = ("api", "service", "client", "store", "query", "mutation", "subscription", "document", "atom")
_UNIMPORTED = (re.compile(rb"use[A-Z]\w*(?=[(<])"), re.compile(rb"fetch[A-Z]\w*(?=[(<])"))
_MEMBER = re.compile(rb"\s*\??\.([\w$]+)")
_NOT_A_USE = frozenset(
    ("import_specifier", "export_specifier", "import_clause", "namespace_import", "type_query")
)


def _candidates(file: File) -> Iterator[tuple[str, bytes]]:
    """Each imported name, with what must follow it."""
    has_graphql = b"Query" in file.data or b"Mutation" in file.data or b"query:" in file.data
    for name, (module, original) in file.imported.items():
        if (package := package_of(module)) in LIBRARIES:
            if library_kind(module, original):
                yield name, b""
        elif package in _NO_DATA or (original == "default" and module.endswith(_NOT_SCRIPTS)):
            continue
        elif not name[0].isupper() or name.lower().endswith(_SOURCE_LIKE) or (has_graphql and name.isupper()):
            yield name, b""
        elif not name.isupper():
            yield name, b"."


def _line(file: File, at: int, end: int) -> int | None:
    """None for a comment, a string, a property of that name, an import, and the definition itself."""
    data = file.data
    if not (node := file.node(at, end)):
        is_code = data[at - 1] not in b"'\"-/<." or data.endswith((b"...", b'="'), 0, at)
        return file.line_at(at) if is_code and file.is_expression(at) else None
    if node.type not in ("identifier", "shorthand_property_identifier") or node.end_byte != end:
        return None
    is_plain = data[end : end + 1] in b"(." and data[at - 2 : at] != b"n "
    if not is_plain and (parent := node.parent):
        if parent.type in _NOT_A_USE or node in (field(parent, "name"), field(parent, "pattern")):
            return None
        if parent.type in ("export_statement", "array_pattern", "formal_parameters"):
            return None
    return line_of(node)


def find(file: File, own: Iterable[str]) -> dict[str, list[int]]:
    """The lines of each name. `api.list` has those where a member of it is used."""
    wanted = dict(_candidates(file)) | {name.partition(".")[0]: b"" for name in own}
    for name in dict.fromkeys(name for cue in _UNIMPORTED for name in cue.findall(file.data)):
        if name.decode() not in file.imported:
            wanted[name.decode()] = b""
    found: dict[str, list[int]] = {}
    data = file.data
    for name, follows in wanted.items():
        word = name.encode()
        for at in file.places(word + follows):
            end = at + len(word)
            if line := _line(file, at, end):
                part = _MEMBER.match(data, end)
                found.setdefault(f"{name}.{part[1].decode()}" if part else name, []).append(line)
    return found
