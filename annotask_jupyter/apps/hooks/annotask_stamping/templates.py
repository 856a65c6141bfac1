"""What holds for any template language: which files are stamped, how, and what is undone after rendering."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from typing import NamedTuple

from . import Hook, markup
from .project import project_file
from .unstamping import MARK, unstamp

_TEMPLATE_SUFFIXES = (".j2", ".jinja", ".jinja2")
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_HTML_END_TAG = r"(?i)</(?:div|body|section|span|li|table|form|button|h[1-6])>"
_XML_START = r"""[^<]*(?:<![^<]*)*<(?:\?xml\s+version|[^<>]*\sxmlns)=(["'])"""

# Each search of a rendered page starts at a rare character, which is what makes it quick.
_RAW_TEXT_START = re.compile(rf"<(?=[sStTxXiInN])(?ai:({markup.RAW_TEXT}))(?=[\s>])")
_ESCAPED_TAG = re.compile(rf"&(?:amp;)*lt;[\w:.-]+(?={MARK})")


class Saved(NamedTuple):
    file: str
    checksum: str


def stampable_file(hook: Hook, filename: str, source: str) -> Saved | None:
    """The project's file that `source` was read from, if it is HTML."""
    file = project_file(hook.root, filename)
    if not file or not _is_html(file, source):
        return None
    # A loader may minify or translate what it reads, and then its lines are not the file's.
    with open(filename, "rb") as saved:
        data = saved.read()
    same_lines = len(data.splitlines()) == len(source.encode("utf-8", "replace").splitlines())
    return Saved(file, markup.checksum_of(data)) if same_lines else None


def stamp(hook: Hook, source: str, masked: str, frozen: bytearray, saved: Saved) -> str:
    """A template cannot know that its output will go into a script, an attribute or JSON, where a quote
    would end the string. So its stamps have none, unless it may be served as XML, which needs them. Then
    they are the kind that the file uses.
    """
    xml = re.match(_XML_START, masked)
    quote = xml[1] if xml else '"' * saved.file.lower().endswith(".xhtml")
    return markup.stamp(source, masked, frozen, saved.file, hook.mfe, quote, saved.checksum)


def stamp_output(hook: Hook, html: str, saved: Saved, line: int) -> str:
    """Gives one line to all the tags in `html` that have none."""
    edits = (
        (place, place, markup.attributes(saved.file, line, name, hook.mfe, "", saved.checksum) + " ")
        for _, place, name in markup.start_tags(html)
        if name.lower() not in markup.UNSEEN and not html.startswith(MARK, place)
    )
    return markup.splice(html, edits)


def tidy(page: str, name: object) -> str:
    """Takes out the stamps that would be read as text. `name` is that of the template that was rendered."""
    if MARK not in page:
        return page
    if isinstance(name, str) and _suffix(name) not in ("", *_HTML_SUFFIXES):
        return unstamp(page)
    edits = []
    never_closed = set()
    position = 0
    while start := _RAW_TEXT_START.search(page, position):
        tag = start[1].lower()
        end = None if tag in never_closed else markup.RAW_TEXT_END[tag].search(page, start.end())
        if not end:
            never_closed.add(tag)
        position = end.start() if end else start.end()
        # The element's own stamp comes before its text.
        text = page.find(">", start.end(), position)
        if text >= 0 and page.find(MARK, text, position) >= 0:
            edits.append((text, position, unstamp(page[text:position])))
    if edits:
        page = markup.splice(page, edits)
    if "&" in page and _ESCAPED_TAG.search(page):
        page = unstamp(page, after=_ESCAPED_TAG.pattern)
    return page


@lru_cache(maxsize=1024)
def _suffix(name: str) -> str:
    stem, suffix = os.path.splitext(name.lower())
    return os.path.splitext(stem)[1] if suffix in _TEMPLATE_SUFFIXES else suffix


def _is_html(file: str, source: str) -> bool:
    if file.lower().endswith(_TEMPLATE_SUFFIXES) and not _suffix(file):
        return bool(re.search(_HTML_END_TAG, source))
    return _suffix(file) in _HTML_SUFFIXES
