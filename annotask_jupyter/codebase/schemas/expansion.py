"""A schema with its `$ref`s replaced by what they stand for, within a budget."""

from collections import deque
from itertools import islice
from typing import Any

from annotask_jupyter.codebase.facts.schemas.loading import levels
from annotask_jupyter.codebase.facts.schemas.refs import Refs, Target, ref_of
from annotask_jupyter.codebase.facts.source import Unusable
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.redaction import redact_text, redact_url

_MAX_DEPTH, _MAX_TEXT, _MAX_NAMES = 40, 400, 20


def shown(value: object) -> str | None:
    """A document's text as it may be served: short, without secrets, and fit for UTF-8."""
    if value is None or isinstance(value, dict | list | bytes):
        return None
    text = redact_text(str(value)[: 4 * _MAX_TEXT]).encode(errors="replace").decode()
    return text if len(text) <= _MAX_TEXT else f"{text[:_MAX_TEXT]}…"


def type_names(schema: Any) -> list[str] | None:
    """The named types that a schema itself refers to."""
    refs = (ref for level in levels(schema) for node in level if (ref := ref_of(node)))
    targets = (Target(*ref.partition("?")[0].partition("#")[::2]) for ref in islice(refs, _MAX_NAMES))
    return list(dict.fromkeys(filter(None, (shown(target.name) for target in targets)))) or None


class Expansion:
    """The nearest types are expanded first, so that the budget is not spent on one deep branch."""

    def __init__(self, refs: Refs, budget: int) -> None:
        self.is_truncated = False
        self._refs, self._budget, self._left = refs, budget, budget
        self._pending: deque[tuple[Json, str, tuple[Target, ...], int]] = deque()

    def of(self, file: str, schema: Any) -> Json | None:
        if not isinstance(schema, dict):
            return None
        self._left = self._budget
        result: Json = self._copy(schema, file, (), 0)
        while self._pending:
            node, file, trail, depth = self._pending.popleft()
            try:
                target = self._refs.target(file, node["$ref"])
                value = None if target in trail or self._is_spent(depth) else self._refs.at(target)
            except Unusable:
                value = None
            if isinstance(value, dict):
                del node["$ref"]
                self._fill(node, value, target.file, (*trail, target), depth)
            else:
                node["$ref"] = shown(redact_url(node["$ref"]) if "//" in node["$ref"] else node["$ref"])
        return result

    def _is_spent(self, depth: int) -> bool:
        is_spent = self._left <= 0 or depth > _MAX_DEPTH
        self.is_truncated |= is_spent
        return is_spent

    def _fill(self, node: Json, value: Json, file: str, trail: tuple[Target, ...], depth: int) -> None:
        """What `node` has already stays: the keys beside a `$ref` win over those that it brings."""
        if ref := ref_of(value):
            node["$ref"] = ref
            self._left -= len(ref)
            self._pending.append((node, file, trail, depth))
        for key, item in value.items():
            if key not in node:
                if self._is_spent(depth):
                    node["$truncated"] = True
                    return
                self._left -= len(key) + 4
                node[key if key.isascii() else shown(key) or ""] = self._copy(item, file, trail, depth + 1)

    def _copy(self, value: Any, file: str, trail: tuple[Target, ...], depth: int) -> Any:
        self._left -= 3
        if isinstance(value, dict):
            node: Json = {}
            self._fill(node, value, file, trail, depth)
            return node
        if isinstance(value, list):
            items = []
            for item in value:
                if self._is_spent(depth):
                    break
                items.append(self._copy(item, file, trail, depth + 1))
            return items
        if isinstance(value, str):
            value = shown(value) or ""
            self._left -= len(value)
        return value
