"""Follows `$ref`s within a document and into the project's other files."""

import marshal
import re
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote

from annotask_jupyter.codebase.facts.schemas.loading import levels
from annotask_jupyter.codebase.facts.source import Unusable

_REMOTE = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)
_MOST_HOPS = 50
_MOST_VALUES = 10_000_000


class Target(NamedTuple):
    file: str
    pointer: str = ""

    @property
    def name(self) -> str:
        """What people call the type: the pointer's end, or else the file's name."""
        return self.pointer.rpartition("/")[2] or self.file.rpartition("/")[2].partition(".")[0]


Open = Callable[[str, str], tuple[str, Any]]
"""From a file and a path that is written in it, to the other file and its document. It raises `Unusable`."""


def packed(value: Any, depth: int = 3) -> Any:
    """With each operation and each type marshalled by itself: a large schema then loads quickly, is small in
    memory, and is unpacked only where it is read.
    """
    if isinstance(value, dict) and depth:
        return {key: packed(item, depth - 1) for key, item in value.items()}
    return marshal.dumps(value, 2) if isinstance(value, dict) else value


def unpacked(value: Any, depth: int = 3) -> Any:
    if isinstance(value, dict) and depth:
        return {key: unpacked(item, depth - 1) for key, item in value.items()}
    return marshal.loads(value) if isinstance(value, bytes) else value


def ref_of(node: Any) -> str | None:
    return ref if isinstance(node, dict) and isinstance(ref := node.get("$ref"), str) else None


def escaped(key: str) -> str:
    return key.replace("~", "~0").replace("/", "~1")


class Refs:
    def __init__(self, file: str, document: Any, open_other: Open | None = None) -> None:
        self.file = file
        self.has_other_files = False
        """Whether a `$ref` was met that leads to one."""
        self._documents = {file: document}
        self._open = open_other
        self._values: dict[Target, Any] = {}

    def target(self, file: str, ref: str) -> Target:
        path, _, pointer = ref.partition("#")
        if _REMOTE.match(path):
            raise Unusable(f"a remote $ref is not fetched: {_shown(ref)}")
        if path:
            self.has_other_files = True
            if self._open is None:
                raise Unusable  # with no reason: a worker sees one file, and cannot tell
            file, document = self._open(file, unquote(path))
            self._documents.setdefault(file, document)
        return Target(file, unquote(pointer))

    def at(self, target: Target) -> Any:
        if target not in self._values:
            node = self._documents[target.file]
            keys = [key.replace("~1", "/").replace("~0", "~") for key in target.pointer.split("/")]
            try:
                for key in keys[1:] if not keys[0] else keys:
                    node = node[int(key) if isinstance(node, list) else key]
                    node = marshal.loads(node) if isinstance(node, bytes) else node
            except (LookupError, ValueError, TypeError):
                raise Unusable(f"a $ref leads nowhere: {self._label(target)}") from None
            self._values[target] = unpacked(node, max(0, 4 - len(keys)))
        return self._values[target]

    def follow(self, file: str, node: Any) -> tuple[str, Any]:
        """What a node stands for, with its file. An empty dict if that cannot be had."""
        try:
            return self._chase(file, node)
        except Unusable:
            return file, {}

    def _chase(self, file: str, node: Any) -> tuple[str, Any]:
        for _ in range(_MOST_HOPS):
            if (ref := ref_of(node)) is None:
                return file, node
            target = self.target(file, ref)
            file, node = target.file, self.at(target)
        raise Unusable(f"a circular $ref: {self._label(target)}")

    def _label(self, target: Target) -> str:
        return _shown(f"{'' if target.file == self.file else target.file}#{target.pointer}".removesuffix("#"))

    def problem(self) -> str | None:
        """The first `$ref` that cannot be followed, or that they multiply beyond reason."""
        root = Target(self.file)
        reasons: list[str] = []
        sizes: dict[Target, int] = {}
        inner: dict[Target, list[Target]] = {}
        pending = [(root, False)]
        while pending:
            target, is_leaving = pending.pop()
            if is_leaving:
                # A type that contains itself is sound, and its inner self counts as nothing.
                sizes[target] = min(_MOST_VALUES, 1 + sum(sizes.get(one, 0) for one in inner[target]))
            elif target not in inner:
                inner[target] = self._targets_in(target, reasons)
                pending += [(target, True), *((one, False) for one in inner[target] if one not in inner)]
        if any(size == _MOST_VALUES for target, size in sizes.items() if target != root):
            reasons.append("its $refs multiply to too many values, so its types are shown only in part")
        return next(iter(reasons), None)

    def _targets_in(self, target: Target, reasons: list[str]) -> list[Target]:
        found = []
        for node in (node for level in levels(self.at(target)) for node in level if "$ref" in node):
            try:
                if ref := ref_of(node):
                    self.at(inner := self.target(target.file, ref))
                    found.append(inner)
                    if not reasons:
                        self._chase(target.file, node)
            except Unusable as reason:
                reasons += reason.args
        return found


def _shown(ref: str) -> str:
    """Without a login or a query, which may be secret."""
    return re.sub(r"(?<=//)[^/]*@|\?[^#]*", "", ref)[:200].encode(errors="replace").decode()
