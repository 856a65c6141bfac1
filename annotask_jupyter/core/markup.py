"""Finds the markup in Vue and Svelte components, and the code in that markup."""

import re
from collections.abc import Iterable

Span = tuple[int, int]

ATTRIBUTES = r"""(?:"[^"]*"|'[^']*'|[^"'>])*+"""
# It gives up at the next tag, so that each of many unclosed tags is not read to the end of the file.
_VUE_ATTRIBUTES = r"""(?:"[^"]*"|'[^']*'|[^"'<>])*+"""
COMMENT = r"<!--.*?(?:-->|\Z)"
_VUE_BLOCK = re.compile(rf"{COMMENT}|<(?P<name>[\w-]++)(?P<attributes>{_VUE_ATTRIBUTES})>", re.DOTALL)
_VUE_NESTING = re.compile(
    rf"{COMMENT}|\{{\{{.{{0,2000}}?\}}\}}|(?P<close></template\s*>)|<(?P<name>[A-Za-z][\w.-]*+){_VUE_ATTRIBUTES}>",
    re.DOTALL,
)
_OTHER_LANGUAGE = re.compile(r"""\blang\s*=\s*(?!["']?html\b)""")
_SVELTE_EXPRESSION = re.compile(
    rf"{COMMENT}|<(script|style)(?=[\s>]).*?(?:</\1\s*>|\Z)|(?P<open>\{{)/?", re.DOTALL
)
_SCRIPT_TOKEN = re.compile(
    r"""
      (?<!\\)"(?:\\.|[^"\\\n])*+" | (?<!\\)'(?:\\.|[^'\\\n])*+' | //[^\n]* | /\*.*?(?:\*/|\Z)
    | (?<=[(,=:!&|?{])\s*+/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}+\]|[^/\\\n*\[])++/     # a regular expression
    | [{}`]
    """,
    re.DOTALL | re.VERBOSE,
)
_TEMPLATE_LITERAL_TOKEN = re.compile(r"\\.|\$\{|`", re.DOTALL)


def vue_template(code: str) -> Span:
    """Where the content of the top-level `<template>` starts and ends. Empty if it is not whole HTML."""
    position = 0
    while block := _VUE_BLOCK.search(code, position):
        position = block.end()
        if not block["name"] or block[0].endswith("/>"):
            continue
        if block["name"] == "template":
            is_html = not _OTHER_LANGUAGE.search(block["attributes"])
            return position, _vue_template_end(code, position) if is_html else position
        if (position := code.find(f"</{block['name']}", position)) < 0:
            break
    return 0, 0


def _vue_template_end(code: str, start: int) -> int:
    depth = 1
    for token in _VUE_NESTING.finditer(code, start):
        if token["name"] == "template" and not token[0].endswith("/>"):
            depth += 1
        elif token["close"] and (depth := depth - 1) == 0:
            return token.start()
    return start


def vue_expressions(code: str, start: int, end: int) -> list[Span]:
    """Each `{{…}}` in a template."""
    return [token.span() for token in _VUE_NESTING.finditer(code, start, end) if token[0][0] == "{"]


def svelte_expressions(code: str) -> list[Span] | None:
    """Each `{…}` in the markup. None if one is never closed."""
    spans = []
    position = 0
    while token := _SVELTE_EXPRESSION.search(code, position):
        position = token.end()
        if token["open"]:
            if (end := _expression_end(code, position)) is None:
                return None
            spans.append((token.start(), position := end))
    return spans


def mask(code: str, spans: Iterable[Span], filler: str, first: str = "") -> str:
    """The spans are filled character for character, so that what is left reads as HTML."""
    pieces, copied = [], 0
    for start, end in spans:
        pieces += [code[copied:start], first.ljust(end - start, filler)]
        copied = end
    return "".join([*pieces, code[copied:]])


def _expression_end(code: str, position: int) -> int | None:
    opened = ["{"]
    while opened:
        token = (_TEMPLATE_LITERAL_TOKEN if opened[-1] == "`" else _SCRIPT_TOKEN).search(code, position)
        if not token:
            return None
        position = token.end()
        if token[0] == "}" or token[0] == opened[-1] == "`":
            opened.pop()
        elif token[0] in ("{", "${", "`"):
            opened.append(token[0])
    return position
