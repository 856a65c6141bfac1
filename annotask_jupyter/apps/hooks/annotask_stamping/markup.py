"""Finds the start tags in HTML and adds the `data-annotask-*` attributes to them."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import AnyStr

from .project import project_file as project_file

# A template's own syntax is replaced by these, character for character, before its HTML is read.
STATEMENT = "\0"
EXPRESSION = "\1"
RAW_TEXT = "script|style|textarea|title|xmp|iframe|noembed|noframes"

UNSEEN = frozenset(("head", "meta", "link", "base", "script", "style", "title"))
_TOKEN = re.compile(
    r"""
      <!--(?:-?>|.*?(?:-->|\Z))
    | <!\[CDATA\[.*?(?:\]\]>|\Z)
    | \{\{.{0,2000}?\}\}                        # an expression for the browser, such as Vue's
    | <(?P<name>[A-Za-z][\w:.\x00\x01-]*)(?=[\s/>])
      [^<>=]*(?:=(?:\s*"[^"]*"|\s*'[^']*'|(?!\s*["']))[^<>=]*)*>
    """,
    re.DOTALL | re.VERBOSE,
)
RAW_TEXT_END = {name: re.compile(f"</{name}", re.IGNORECASE) for name in RAW_TEXT.split("|")}


def start_tags(html: str) -> Iterator[tuple[int, int, str]]:
    """Each start tag's position, the position where an attribute can go, and its name."""
    position = 0
    while token := _TOKEN.search(html, position):
        position = token.end()
        if not (name := token["name"]):
            continue
        # In `<li{% if a %} class="b"{% endif %}>` the statement is no part of the name.
        if STATEMENT not in name.rstrip(STATEMENT):
            name = name.rstrip(STATEMENT)
        yield token.start(), token.start("name") + len(name), name
        end_tag = RAW_TEXT_END.get(name.rstrip(EXPRESSION).lower())
        # SVG closes `<title/>` and `<style/>` like any other element.
        if end_tag and not token[0].endswith("/>"):
            end = end_tag.search(html, position)
            position = end.start() if end else len(html)


def splice(text: AnyStr, edits: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """Each edit replaces the text from its start to its end. They come in order, and do not overlap."""
    pieces: list[AnyStr] = []
    copied = 0
    for start, end, replacement in edits:
        pieces += [text[copied:start], replacement]
        copied = end
    pieces.append(text[copied:])
    return text[:0].join(pieces)


def checksum_of(saved: bytes) -> str:
    """Tells a stamp of the file as it is from an older one, in a cache or in a page that stayed open."""
    return f"{zlib.crc32(saved):x}"


def attributes(file: str, line: int, tag: str, mfe: str = "", quote: str = '"', checksum: str = "") -> str:
    """One element's stamp, with a space before it."""
    before, after = _around_line(file, mfe, quote, checksum)
    # A tag whose name a template computes has a mask in it.
    source_tag = f" data-annotask-source-tag={quote}{tag}{quote}" if tag.isprintable() else ""
    return f"{before}{line}{after}{source_tag}"


def stamp(
    source: str,
    masked: str,
    frozen: bytearray,
    file: str,
    mfe: str = "",
    quote: str = '"',
    checksum: str = "",
) -> str:
    """No tag is touched at a position where `frozen` is set."""
    lines = re.sub(r"\r(?!\n)", "\n", source) if "\r" in source else source
    edits = []
    line, counted = 1, 0
    for start, place, name in start_tags(masked):
        if frozen[start] or name.lower() in UNSEEN:
            continue
        line += lines.count("\n", counted, start)
        # A value without quotes would take in the slash of `<br/>`.
        gap = "" if quote or source[place] == ">" else " "
        edits.append((place, place, attributes(file, line, name, mfe, quote, checksum) + gap))
        counted = start
    return splice(source, edits)


def stamp_html(source: str, file: str, mfe: str = "", checksum: str = "") -> str:
    """For a file with no template syntax."""
    return stamp(source, source, bytearray(len(source)), file, mfe, checksum=checksum)


def escape(text: str) -> str:
    """Text that is only text, both to HTML and to any template syntax."""
    return re.sub(r"[^A-Za-z0-9_./ -]", lambda found: f"&#{ord(found[0])};", text)


@lru_cache(maxsize=256)
def _around_line(file: str, mfe: str, quote: str, checksum: str) -> tuple[str, str]:
    def attribute(name: str, value: str) -> str:
        escaped = escape(value) if quote else escape(value).replace(" ", "&#32;")
        return f" data-annotask-{name}={quote}{escaped}{quote}" if value else ""

    component = os.path.splitext(os.path.basename(file))[0]
    before = f"{attribute('file', file)} data-annotask-line={quote}"
    return before, quote + attribute("component", component) + attribute("mfe", mfe) + attribute(
        "sum", checksum
    )
