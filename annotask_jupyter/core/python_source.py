"""Parses Python from any thread."""

import ast
import threading
import warnings

# In early releases of 3.11, two parses at once can raise SystemError (CPython issue 106905).
# The filters of `warnings` are shared by all threads too.
_PARSING = threading.Lock()


def parse_python(source: str) -> ast.Module:
    with _PARSING, warnings.catch_warnings(action="ignore"):
        return ast.parse(source)
