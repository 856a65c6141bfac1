"""What a JavaScript file or a page says of data: its sources, its requests, and the names that it uses."""

from typing import Any, TypedDict, cast

from annotask_jupyter.codebase.facts.data import definitions, requests, uses
from annotask_jupyter.codebase.facts.data.file import File
from annotask_jupyter.codebase.facts.data_names import is_app_code
from annotask_jupyter.codebase.facts.kinds import JAVASCRIPT
from annotask_jupyter.codebase.facts.source import Source


class Data(TypedDict, total=False):
    definitions: list[dict[str, Any]]
    requests: list[dict[str, Any]]
    constants: dict[str, str]
    """The addresses and the clients' base URLs that it exports."""
    uses: dict[str, list[int]]
    aliases: dict[str, str]
    """What an exported name stands for: the definition behind `default`, or the class of an object."""


def _documents(source: Source) -> Data:
    document, line, last = source.data.decode(errors="replace"), 1, 0
    found = []
    for offset, known in definitions.graphql_operations(document):
        line, last = line + document.count("\n", last, offset), offset
        found.append(known | {"line": line, "end_line": line})
    return {"definitions": found} if found else {}


def _page(source: Source) -> Data:
    """A server's template: its scripts may hold tags that are no JavaScript, which is no fault."""
    has_scripts = any(cue in source.data for cue in (b"fetch(", b"axios", b"$.", b"EventSource", b"XMLHttp"))
    if not has_scripts and b"hx-" not in source.data:
        return {}
    file = File(Source(source.path, source.data))
    found = [*(requests.in_scripts(file) if has_scripts else ()), *requests.in_markup(file)]
    for request in found:
        request["address"] = requests.without_tags(request["address"])
    return {"requests": found} if found else {}


def extract(source: Source) -> Data:
    if not is_app_code(source.path):
        return {}
    if source.suffix in (".graphql", ".gql"):
        return _documents(source)
    if source.suffix not in JAVASCRIPT:
        return _page(source)
    file, constants = File(source), dict[str, str]()
    defined = [*definitions.declared(file, constants), *definitions.embedded(file)]
    made = [*requests.in_scripts(file), *requests.in_markup(file)]
    owners = [one["owner"] for one in made if one.get("owner")]
    aliases = definitions.instances(file) | ({"default": file.default} if defined or owners else {})
    found: Data = {
        "definitions": defined,
        "requests": made,
        "constants": constants,
        "uses": uses.find(file, (one["name"] for one in (*defined, *owners))),
        "aliases": aliases,
    }
    return cast(Data, {key: value for key, value in found.items() if value})
