"""Decides whether a file is stamped, and by which reader."""

import os
import re
from collections.abc import Callable

from annotask_jupyter.apps.hooks.annotask_stamping.markup import project_file, stamp_html
from annotask_jupyter.apps.stamper import jsx, templates

MAX_CHARACTERS = 1_000_000
_BOM = "\ufeff"
_STAMPERS: dict[str, Callable[[str, str, str], str]] = {
    ".js": jsx.stamp,
    ".mjs": jsx.stamp,
    ".jsx": jsx.stamp,
    ".tsx": jsx.stamp,
    ".vue": templates.stamp_vue,
    ".svelte": templates.stamp_svelte,
    ".html": stamp_html,
}


def stamp_file(root: str, path: str, code: str, mfe: str = "") -> str | None:
    """`code`, which a bundler holds for `path`, with stamps and the same lines. None if it gets none."""
    stamp = _STAMPERS.get(os.path.splitext(path)[1].lower())
    if not stamp or len(code) > MAX_CHARACTERS or "\0" in path or not (file := project_file(root, path)):
        return None
    # What another plugin has made of the file, such as one block of it, has other lines.
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as saved:
        if saved.read() != code.removeprefix(_BOM):
            return None
    code = re.sub(r"\r(?!\n)", "\n", code)
    stamped = stamp(code, file, mfe)
    return None if stamped == code else stamped
