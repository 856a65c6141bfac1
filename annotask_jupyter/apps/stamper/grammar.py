"""Parses JSX and TSX with tree-sitter, around the valid code that its grammars reject."""

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from annotask_jupyter.core import grammar_gaps

_PARSERS = (
    Parser(Language(tree_sitter_typescript.language_tsx())),
    Parser(Language(tree_sitter_javascript.language())),
)


def parse(source: bytes) -> Node | None:
    """A tree whose positions are those of `source`. None if it has a syntax error."""
    # A lone `&` fails in JSX text, and `|` is valid wherever `&` is.
    source = source.replace(b"&", b"|")
    for parser in _PARSERS:
        if not (program := parser.parse(source).root_node).has_error:
            return program
        source = grammar_gaps.masked(source)
        if not (program := parser.parse(source).root_node).has_error:
            return program
    return None
