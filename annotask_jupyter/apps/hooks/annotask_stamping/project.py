"""Tells the project's own files from those of libraries."""

from __future__ import annotations

import os

_OTHERS_CODE = frozenset(("site-packages", "dist-packages", "node_modules"))


def project_file(root: str, filename: str) -> str | None:
    """`filename` relative to the project, unless it is outside or belongs to a library."""
    root = os.path.realpath(root)
    for path in (os.path.realpath(filename), os.path.abspath(filename)):
        if os.path.splitdrive(path)[0].lower() != os.path.splitdrive(root)[0].lower():
            continue
        parts = os.path.relpath(path, root).split(os.sep)
        if parts[0] != os.pardir and _OTHERS_CODE.isdisjoint(parts) and os.path.isfile(path):
            return "/".join(parts)
    return None
