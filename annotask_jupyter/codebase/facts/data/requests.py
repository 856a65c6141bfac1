"""The requests that a file makes: HTTP calls, tRPC calls and htmx attributes."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from tree_sitter import Node

from annotask_jupyter.codebase.facts.data.addresses import LOOKS_LIKE_ONE, Reader
from annotask_jupyter.codebase.facts.data.definitions import owner_of
from annotask_jupyter.codebase.facts.data.file import (
    FUNCTIONS,
    WORD,
    File,
    arguments,
    bare,
    lines_of,
    member,
    receivers,
)
from annotask_jupyter.codebase.facts.source import field, parse, text

Request = dict[str, Any]

_VERBS = {
    **{verb: verb.upper() for verb in ("get", "post", "put", "patch", "delete", "head")},
    "del": "DELETE",
    "getjson": "GET",
    "download": "GET",
    "upload": "POST",
    "postform": "POST",
}
_PROCEDURE_CALLS = {
    **dict.fromkeys(("query", "useQuery", "useSuspenseQuery", "useInfiniteQuery", "queryOptions"), "query"),
    **dict.fromkeys(("mutate", "useMutation", "mutationOptions"), "mutation"),
    **dict.fromkeys(("subscribe", "useSubscription"), "subscription"),
}
# Each starts with a literal, which the regex engine finds quickly, and ends with the name of what is called.
_CUES = tuple(
    map(
        re.compile,
        (
            rb"etch\w*(?=[(<])",
            rb"\.(?:\$?(?:get|post|put|patch|delete)|head|del|GET|POST|PUT|PATCH|DELETE|request|getJSON|ajax"
            rb"|download|upload|postForm|open|sendBeacon)(?=[(<])",
        ),
    )
)
_ADDRESS_FIRST = re.compile(rb"""\(\s*(?:['"`](?:/|https?:|api/)|`\$\{[^}\n]{1,80}\}/)""")
_ADDRESS_OPTION = re.compile(rb"""url: *['"`]""")
_PROCEDURE = re.compile(rb"\.(?:%b)(?=[(<])" % "|".join(_PROCEDURE_CALLS).encode())
_RARE = (b"axios", b"useSWR", b"EventSource", b"useAxios")
_FETCH = re.compile(
    r"(?:window\.|globalThis\.|event\.)?(?:\$|o|use(?:Lazy)?)?[fF]etch|axios|useAxios|EventSource"
)
_FETCH_LIKE = re.compile(r"(?i)(?<!pre)fetch|request|api(?![a-z])|ajax|http|swr|beacon|json$|^(?:ky|wretch)$")
_NOT_A_FETCH = re.compile(
    r"^(?:new|is|mock|create|build|make|resolve|read|write)|(?:Url|URL|Path|Error|RouteApi)$|^Request$"
)
_CLIENT = re.compile(r"(?i)axios|api|http|client|request|instance|service|fetch|agent|^ky$")
_NOT_A_CLIENT = re.compile(
    r"(?i)(?:app|router|routes|server|fastify|cache|map|headers|params|cookies?|storage|store|requests|clients)$"
)
_TYPED_CLIENT = re.compile(r"treaty|edenTreaty|hc|\w*(?:API|Api)Client")
_HTMX = re.compile(rb"""hx-(get|post|put|patch|delete)=\{?(?:"([^"]*)"|'([^']*)'|`([^`]*)`)""")
_TEMPLATE_PART = re.compile(r"\{[{%].*?[%}]\}|\$?\{(?!@)[^{}]*\}")
_LONGEST_INLINE_CALL, _MOST_CALLS = 2000, 3000


def _inline_call(file: File, end: int) -> Node | None:
    """A call in an attribute or a block of the markup, which no script holds."""
    start, depth = end, 0
    while start and file.data[start - 1] in WORD:
        start -= 1
    if not _FETCH.fullmatch(file.data[start:end].decode(errors="replace")):
        return None
    in_script = file.data.rfind(b"<script", 0, end) > file.data.rfind(b"</script", 0, end)
    for bracket in re.finditer(rb"[()]", file.data[end : end + _LONGEST_INLINE_CALL]):
        if not (depth := depth + (1 if bracket[0] == b"(" else -1)):
            if not in_script and not file.is_expression(start):
                return None
            root = parse("typescript", file.data, start, end + bracket.end())
            return root.descendant_for_byte_range(start, end)
    return None


def _calls(file: File) -> Iterator[Node]:
    data = file.data
    ends = {found.end() for cue in _CUES for found in cue.finditer(data)}
    ends.update(found.start() for found in _ADDRESS_FIRST.finditer(data))
    ends.update(at + len(word) for word in _RARE for at in file.places(word))
    if b"trpc" in data or b"TRPC" in data:
        ends.update(found.end() for found in _PROCEDURE.finditer(data))
    if len(ends) > _MOST_CALLS:
        file.source.problem = f"only its first {_MOST_CALLS} calls were searched for requests"
        ends = set(sorted(ends)[:_MOST_CALLS])
    named = [file.node(end - 1, end) or _inline_call(file, end) for end in ends if end]
    named += [file.node(*found.span()) for found in islice(_ADDRESS_OPTION.finditer(data), _MOST_CALLS)]
    calls = {}
    for node in named:
        for _ in range(4):
            if node is None or node.type in ("comment", "string_fragment"):
                break
            if (node := node.parent) and node.type in ("call_expression", "new_expression"):
                calls[node.start_byte, node.end_byte] = node
                break
    return (calls[key] for key in sorted(calls))


def _chain(node: Node | None) -> tuple[Node | None, list[str]]:
    """The start of `client.users({ id }).posts`, and the steps after it."""
    steps: list[str] = []
    while node := bare(node):
        if node.type == "member_expression":
            steps.append(text(field(node, "property")))
        elif node.type == "subscript_expression":
            steps.append(re.sub(r"^:(\w+)$", r"{\1}", text(field(node, "index")).strip("'\"")))
        elif node.type == "call_expression" and (given := arguments(node)) and _is_on_member(node):
            name = next(iter(re.findall(r"\w+", text(given[0])[:80])), "id")
            steps.append(f"{{{name}}}")
        else:
            break
        node = field(node, "object") or field(node, "function")
    return node, steps[::-1]


def _is_on_member(call: Node) -> bool:
    return (callee := field(call, "function")) is not None and callee.type != "identifier"


def _procedure(file: File, receiver: Node | None, verb: str) -> Request | None:
    start, steps = _chain(receiver)
    origin = text(start) + file.imported.get(text(start), ("", ""))[0]
    if steps and "trpc" in origin.lower() and "{" not in "".join(steps):
        return {"kind": "rpc", "method": _PROCEDURE_CALLS[verb], "address": ".".join(steps), "via": "tRPC"}
    return None


def _typed_request(file: File, receiver: Node | None, method: str) -> Request | None:
    """Eden's and Hono's clients spell the path as members."""
    start, steps = _chain(receiver)
    if not steps:
        return None
    maker = file.value_of(start) if start and start.type == "identifier" else start
    if _TYPED_CLIENT.fullmatch(via := text(field(maker, "function"))):
        return {"method": method, "address": "/".join(("{base}", *steps)), "via": via}
    return None


def _method(file: File, options: list[Node]) -> str | None:
    for place, one in enumerate(options):
        known = file.value_of(one) if one.type == "identifier" else one
        if (
            place == 1
            and text(one).lower().endswith(("init", "init)", "options", "opts"))
            and not member(known, "method")
        ):
            return None
        if given := member(known, "method"):
            named = Reader(file).read(given).upper()
            return named if named.isalpha() else None
    return "GET"


def _request(file: File, call: Node) -> Request | None:
    callee = bare(field(call, "function") or field(call, "constructor"))
    receiver, name = field(callee, "object"), text(field(callee, "property") or callee)[:100]
    if name in _PROCEDURE_CALLS:
        return _procedure(file, receiver, name)
    verb, given = _VERBS.get(name.lower().lstrip("$")), arguments(call)
    client = re.findall(r"[\w$]+", text(field(receiver, "property") or receiver)[-100:])[-1:]
    is_written = bool(given) and given[0].type in ("string", "template_string", "binary_expression")
    if verb and not is_written and (verb not in ("GET", "DELETE") or not given or given[0].type == "object"):
        typed = None if given and member(given[0], "url") else _typed_request(file, receiver, verb)
        if typed:
            return typed
    if name == "open" and len(given) > 1 and (verb := _VERBS.get(text(given[0])[1:-1].lower())):
        given, client = given[1:], ["XMLHttpRequest"]
    is_fetch = _FETCH.fullmatch(text(callee)[:100]) is not None
    is_client = any(_CLIENT.search(one) and not _NOT_A_CLIENT.search(one) for one in client)
    if verb:
        # A server's route, or a mock of one, has a function after its address.
        if any(map(_NOT_A_CLIENT.search, client)) or any(one.type in FUNCTIONS for one in given[1:2]):
            return None
    elif not is_fetch and (not _FETCH_LIKE.search(name) or _NOT_A_FETCH.search(name)):
        return None
    # Most calls of `get` and `delete` are a Map's.
    if not given or (
        verb and not (is_client or is_written or given[0].type == "object" or text(given[0]).isupper())
    ):
        return None
    keys = ("url", "path") if name == "request" and member(given[0], "method") else ("url",)
    option = next(filter(None, (member(one, *keys) for one in given[:2])), None)
    if option and given[0].type in ("string", "template_string"):
        option = None
    address = Reader(file).read(option or given[0])
    is_relative = is_client and verb and re.fullmatch(r"[a-z][\w-]*(?:[/?]\S*)?", address) is not None
    base = Reader(file).base_of(receiver if receiver else callee)
    is_certain = is_fetch or client == ["axios"] or (is_client and verb not in (None, "GET", "DELETE"))
    if not (
        LOOKS_LIKE_ONE.match(address) or address.startswith("{@") or is_certain or (is_relative and base)
    ):
        return None
    method = verb or ("POST" if name == "sendBeacon" else _method(file, given[:3]))
    via = (
        client[0] if client and client != ["this"] and not is_fetch and (verb or name == "request") else name
    )
    return {"method": method, "address": address, "base": base, "via": via, "certain": is_certain}


def in_scripts(file: File) -> Iterator[Request]:
    for call in _calls(file):
        if found := _request(file, call):
            yield (
                {"kind": "fetch", "owner": owner_of(file, call), "symbols": receivers(call)}
                | lines_of(call)
                | found
            )


def _template_part(part: re.Match[str]) -> str:
    code = part[0].partition("|")[0]
    names = (
        re.findall(r"""['"](?:[\w.-]+[.:])?([\w-]+)""", code)[:1]
        if "url" in code and code[1] in "{%"
        else re.findall(r"\w+", code)
    )
    return f"{{{names[-1] if names else 'value'}}}"


def without_tags(address: str) -> str:
    """With `{name}` for each expression of a template."""
    return _TEMPLATE_PART.sub(_template_part, address[:500])


def in_markup(file: File) -> Iterator[Request]:
    for found in _HTMX.finditer(file.data):
        node = file.node(found.start(), found.start() + 2)
        if node.type == "comment" if node else file.is_commented(found.start()):
            continue
        address = (found[2] or found[3] or found[4] or b"").decode(errors="replace")
        line = file.line_at(found.start())
        yield {
            "kind": "fetch",
            "via": "htmx",
            "method": found[1].decode().upper(),
            "certain": True,
            "address": without_tags(address),
            "line": line,
            "end_line": line,
        }
