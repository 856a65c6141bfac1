"""The docstrings under a model's fields, read only for a schema or a help text.

pydantic can do this, but does it as each class is defined, which is half the time that importing us takes.
"""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise

from annotask_jupyter.core.python_source import parse_python


def field_docs(model: type) -> dict[str, str]:
    docs: dict[str, str] = {}
    for base in reversed(model.__mro__):
        if base.__module__.startswith("annotask_jupyter."):
            docs |= _by_class(base.__module__).get(base.__name__, {})
    return {name: text for name, text in docs.items() if text}


@cache
def _by_class(module: str) -> dict[str, dict[str, str]]:
    tree = parse_python(inspect.getsource(sys.modules[module]))
    return {node.name: _by_field(node) for node in tree.body if isinstance(node, ast.ClassDef)}


def _by_field(model: ast.ClassDef) -> dict[str, str]:
    docs = {}
    for pair in pairwise([*model.body, None]):
        match pair:
            case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                docs[name] = inspect.cleandoc(text)
            case ast.AnnAssign(ast.Name(name)), _:
                docs[name] = ""
    return docs
