"""IPython's own syntax, written as Python on the same lines."""

import re

_MAGIC = re.compile(r"^([ \t]*)(?:[\w, ]+=[ \t]*)?[%!](?!=)\S.*", re.MULTILINE)
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")
# Options and a connection may stand before the query, and `name <<` receives its result.
_SQL_HEAD = (
    r"sql\b(?:[ \t]+(?:(?:--save|--with|--alias|-S|-w)[ =]\w+|--?\w[\w-]*|\S+://\S*|(?P<into>\w+)[ \t]*<<))*"
)
_SQL_CELL = re.compile(rf"(?P<before>\s*)%%{_SQL_HEAD}(?P<query>.*)", re.DOTALL)
_SQL_LINE = re.compile(
    rf"^(?P<before>[ \t]*(?:\w+[ \t]*=[ \t]*)?)%{_SQL_HEAD}(?P<query>(?:.*\\\r?\n)*.*)", re.MULTILINE
)


def _as_call(magic: re.Match[str]) -> str:
    query = re.sub(r"\\(?=\r?\n)", "", magic["query"]).replace("\\", "\\\\").replace('"', '\\"')
    into = f"{magic['into']} = " if magic["into"] else ""
    return f'{magic["before"]}{into}get_ipython().sql("""{query}""")'


def as_python(cell: str) -> str | None:
    """None for a cell in another language."""
    if magic := _SQL_CELL.match(cell):
        return _as_call(magic)
    if cell.startswith("%%") and not cell.startswith(_PYTHON_CELL_MAGICS):
        return None
    return _MAGIC.sub(r"\1pass", _SQL_LINE.sub(_as_call, cell))
