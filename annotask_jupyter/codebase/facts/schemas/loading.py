"""JSON and YAML to plain data, refusing what is nested too deeply or multiplies through aliases."""

import json
import re
from collections.abc import Iterator
from typing import Any

from annotask_jupyter.codebase.facts.source import Unusable

MAX_DEPTH = 100
_ALIASED_BYTES, _VALUE_BYTES = 8 * 1024 * 1024, 16
"""How much aliases may add to a document, and what each value counts for besides its text."""
_TOO_DEEP = f"nested deeper than {MAX_DEPTH} levels"
_BOMB = "its YAML aliases multiply to too many values"
_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,20})(\.\d*[1-9]|\.0)?")


def levels(value: Any) -> Iterator[list[Any]]:
    """The dicts and lists in a value, one depth at a time."""
    level = [value] if isinstance(value, dict | list) else []
    while level:
        yield level
        level = [
            child
            for item in level
            for child in (item.values() if type(item) is dict else item)
            if type(child) is dict or type(child) is list
        ]


class _Yaml:
    """Built from the C parser's events. PyYAML's own builder overflows the stack on deep nesting, and reads
    YAML 1.1, where a key `on` is true and a date is not text. OpenAPI is YAML 1.2.
    """

    def __init__(self, data: bytes) -> None:
        import yaml

        self._events = yaml.parse(data, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = self._aliased = 0

    def first_document(self) -> Any:
        nodes = (event for event in self._events if hasattr(event, "anchor"))
        return self._value(first, 0) if (first := next(nodes, None)) else None

    def _value(self, event: Any, depth: int) -> Any:
        kind, before = type(event).__name__, self._size
        self._size += _VALUE_BYTES + len(getattr(event, "value", ""))
        if kind == "AliasEvent":
            if event.anchor not in self._anchors:
                raise ValueError(f"the alias *{event.anchor} is undefined, or inside its own anchor")
            value, size = self._anchors[event.anchor]
            self._size, self._aliased = self._size + size, self._aliased + size
            if self._aliased > _ALIASED_BYTES:
                raise Unusable(_BOMB)
            return value
        if depth > MAX_DEPTH:
            raise Unusable(_TOO_DEEP)
        if kind == "ScalarEvent":
            value = event.value if event.style else _plain(event.value)
        elif kind == "SequenceStartEvent":
            value = [self._value(item, depth + 1) for item in self._until("SequenceEndEvent")]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _until(self, end: str) -> Iterator[Any]:
        while type(event := next(self._events)).__name__ != end:
            yield event

    def _mapping(self, depth: int) -> dict[str, Any]:
        found = {}
        for event in self._until("MappingEndEvent"):
            key = self._value(event, depth)
            found[getattr(event, "value", None) or str(key)[:200]] = self._value(next(self._events), depth)
        merged = found.pop("<<", ())
        for base in merged if isinstance(merged, list | tuple) else [merged]:
            if isinstance(base, dict):
                found.update((key, item) for key, item in base.items() if key not in found)
        return found


def _plain(text: str) -> Any:
    """A number such as `1.10` stays text, since it is most often a version."""
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return _WORDS.get(text, text)


def _parse_yaml(data: bytes) -> Any:
    import yaml

    try:
        return _Yaml(data).first_document()
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).replace('in "<byte string>", ', "at ").split())) from None


def load(path: str, data: bytes) -> Any:
    try:
        document = json.loads(data) if path.lower().endswith(".json") else _parse_yaml(data)
    except ValueError as error:
        raise Unusable(f"cannot be parsed: {error}") from None
    except RecursionError:
        raise Unusable(_TOO_DEEP) from None
    if any(depth > MAX_DEPTH for depth, _ in enumerate(levels(document))):
        raise Unusable(_TOO_DEEP)
    return document
