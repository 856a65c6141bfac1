"""Where a file gets data: HTTP calls, table readers, queries, cached loaders and Dash callbacks."""

import re
from typing import Any

from tree_sitter import Node

from annotask_jupyter.codebase.facts.python.expressions import Reader, argument, arguments, last_name, spelled
from annotask_jupyter.codebase.facts.python.origins import origin
from annotask_jupyter.codebase.facts.python.outline import Defined, Outline, Place, dotted, targets
from annotask_jupyter.codebase.facts.python.web import VERBS
from annotask_jupyter.codebase.facts.source import field, text

Found = dict[str, Any]
"""`kind`, `library`, `call`, and of `target`, `method`, `outputs` and `inputs` those that apply."""

_HTTP = re.compile(
    r"(requests|httpx|aiohttp)(?:\.api|(?:\.sessions)?\.(?:[sS]ession|(?:Async)?Client|ClientSession)\(\))?\.\w+"
)
_URLLIB = re.compile(r"(urllib)2?(?:\.request)?\.url(?:open|retrieve)")
_READER = re.compile(
    r"(pandas|polars|geopandas|dask|modin|duckdb)(?:\.[a-z]+)*\.((?:read|scan)_\w+|ExcelFile)"
)
_OTHER_READER = re.compile(
    r"(seaborn|datasets)\.load_dataset|(numpy)\.(?:loadtxt|genfromtxt)|(xarray)\.open_dataset"
    r"|(pyarrow)\.\w+\.read_\w+|(sklearn)\.datasets\.(?:load|fetch)_\w+"
    r"|(plotly)(?:\.express)?\.data\.\w+|(vega_datasets)\.data(?:\.\w+)?"
)
_READER_NAMES = ("filepath_or_buffer", "path_or_buf", "path", "io", "source", "filename", "urlpath")
_SQL_READERS = ("read_sql", "read_database", "read_gbq", "read_postgis")
_SQL_CALLS = ("execute", "executemany", "exec_driver_sql", "sql", "query", "raw", "fetch", "fetchrow", "exec")
_SQL = re.compile(
    r"(?:\s|\(|--.*\n)*+(?:select\s|with\s+(?:recursive\s+)?\w+.{0,200}?\bas\b|insert\s+(?:or\s+\w+\s+)?into\s"
    r"|update\s+\S+\s+set\s|delete\s+from\s|from\s+\S)",
    re.IGNORECASE,
)
_SELECT = re.compile(r"(sqlalchemy|sqlmodel)(?:\.\w+)*\.select|.*\bdb\.select")
_MANAGER = re.compile(r"(?:\w+\.)*([A-Z]\w*)\.(objects|query)\.\w+")
_LOOKUPS = ("get_object_or_404", "get_list_or_404", "get_or_404")
_QUERY_METHODS = ("all", "filter", "filter_by", "exclude", "count", "order_by", "values", "values_list")
_QUERY_OPTIONS = ("annotate", "aggregate", "select_related", "prefetch_related", "first", "last", "paginate")
_CACHE = re.compile(
    r"(streamlit)\.(?:cache|cache_data|cache_resource|experimental_memo|experimental_singleton)"
    r"|(panel|marimo|solara)\.(?:cache|persistent_cache|memoize)|(joblib)\.Memory\(\)\.cache"
    r"|(flask_caching|diskcache)\.\w+\(\)\.(?:memoize|cached)"
)
_MEMO = re.compile(r"functools\.(?:lru_)?cache|cachetools\..*|.*\.memoize")
_WRAPPING = ("await", "attribute", "call", "subscript", "parenthesized_expression")

NAMES = {
    *(
        *VERBS,
        "request",
        "stream",
        "urlopen",
        "urlretrieve",
        "ExcelFile",
        "select",
        "loadtxt",
        "genfromtxt",
        "open_dataset",
        "data",
    ),
    *(*_SQL_CALLS, *_LOOKUPS, *_QUERY_METHODS, *_QUERY_OPTIONS),
}
PREFIXES = ("read_", "scan_", "load_", "fetch_")
"""With `NAMES`, the last names of the calls that are worth a look."""


def _http(outline: Outline, call: Node, at: Place, name: str, client: Node | None) -> Found | None:
    verb = name.rpartition(".")[2]
    takes_method = verb in ("request", "stream")
    if not (
        library := _URLLIB.fullmatch(name) or ((takes_method or verb in VERBS) and _HTTP.fullmatch(name))
    ):
        return None
    read = Reader(outline).read
    method = read(argument(call, 0, "method"), at) if takes_method else verb if verb in VERBS else "get"
    target = read(argument(call, int(takes_method), "url"), at)
    if client and (base := arguments(client)[1].get("base_url")) and "://" not in spelled(target):
        target = "join", [read(base, at), "" if spelled(target).startswith("/") else "/", target]
    found = {"kind": "http", "library": library[1], "target": target}
    return found | {"method": method.upper()} if isinstance(method, str) else found


def _model(call: Node, name: str) -> tuple[str, str] | None:
    """The library and the model of an ORM query."""
    callee = dotted(field(call, "function"))
    if manager := _MANAGER.fullmatch(callee):
        return "django" if manager[2] == "objects" else "sqlalchemy", manager[1]
    selects = _SELECT.fullmatch(name)
    if selects or callee.endswith((*_LOOKUPS, "session.query", "db.query", "session.get")):
        # `select(count()).select_from(Order)` names its model in the next call.
        chained = call.parent.parent if call.parent and call.parent.type == "attribute" else None
        named = text(chained or call)[len(callee) :] if selects else dotted(argument(call, 0))
        model = re.search(r"\b[A-Z][a-z]\w*", named)
        library = "django" if name.startswith("django") else (selects and selects[1]) or "sqlalchemy"
        return (library, model[0] if model else "") if model or selects else None
    return None


def of_call(outline: Outline, call: Node, at: Place) -> Found | None:
    name, maker = origin(outline, field(call, "function"), at)
    if name.startswith("?read_") and "pandas" in outline.stars:
        name = f"pandas.{name[1:]}"
    last, read = name.rpartition(".")[2], Reader(outline).read
    found = _http(outline, call, at, name, maker)
    if not found and (reader := _READER.fullmatch(name)):
        is_sql = last.startswith(_SQL_READERS)
        target = read(argument(call, 0, *(("sql", "query", "table_name") if is_sql else _READER_NAMES)), at)
        found = {"kind": "sql" if is_sql else "reader", "library": reader[1], "target": target}
    if not found and (reader := _OTHER_READER.fullmatch(name)):
        target = read(argument(call, 0, "name", "path", "fname"), at)
        found = {"kind": "reader", "library": reader[reader.lastindex or 0], "target": target}
    if not found and last in _SQL_CALLS:
        query = read(argument(call, 0, "sql", "query", "statement"), at)
        if _SQL.match(spelled(query)):
            library = name.partition(".")[0] if name[0] not in "?." else "sql"
            library = "ipython" if text(call).startswith("get_ipython()") else library
            found = {"kind": "sql", "library": library, "target": query}
    if not found and (model := _model(call, name)):
        found = {"kind": "orm", "library": model[0], "target": model[1]}
    return found and found | {"call": last}


def variable_of(call: Node) -> str:
    """The name that its value, or something made from it, is assigned to."""
    node = call.parent
    while node and node.type in (*_WRAPPING, "argument_list", "list", "list_comprehension"):
        node = node.parent
    is_assigned = node and node.type in ("assignment", "as_pattern")
    return next(targets(field(node, "left") or field(node, "alias")), "") if is_assigned else ""


def _dependencies(outline: Outline, node: Node, at: Place, kinds: tuple[str, ...]) -> list[str]:
    """Each `Output("id", "prop")` under a node, as `id.prop`."""
    if node.type == "call" and last_name(node) in kinds:
        parts = (argument(node, 0, "component_id"), argument(node, 1, "component_property"))
        return [".".join(spelled(Reader(outline).read(part, at)) for part in parts)]
    return [one for child in node.named_children for one in _dependencies(outline, child, at, kinds)]


def of_function(outline: Outline, function: Defined) -> Found | None:
    """A callback or a cached loader. A general cache has the kind `memo`: it may hold anything."""
    for decorator in function.decorators:
        callee = field(decorator, "function") or decorator
        name, at = origin(outline, callee, function.place)[0], function.place
        if name.endswith(("callback", "long_callback")) and b"put(" in (decorator.text or b""):
            outputs = _dependencies(outline, decorator, at, ("Output",))
            inputs = _dependencies(outline, decorator, at, ("Input", "State"))
            return {
                "kind": "callback",
                "library": "dash",
                "call": "callback",
                "outputs": outputs,
                "inputs": inputs,
            }
        if cache := _CACHE.fullmatch(name):
            return {"kind": "cached", "library": cache[cache.lastindex or 0], "call": text(callee)}
        if _MEMO.fullmatch(name):
            return {"kind": "memo"}
    return None
