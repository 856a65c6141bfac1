"""A notebook file, read so that it can be written back with only the changed parts different."""

import copy
import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, pairwise
from typing import Any

from annotask_jupyter.core import documents
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.notebooks import jsontext, outputs
from annotask_jupyter.notebooks.cells import Cell, joined
from annotask_jupyter.notebooks.jsontext import Span, Style

MAX_BYTES = 256 * 1024 * 1024
_CONFLICT_MARKER = re.compile(r"^(?:<{7}|>{7}) ", re.MULTILINE)
_WORKSHEETS = partial(
    jsontext.read_array, read_item=partial(jsontext.read_object, readers={"cells": jsontext.read_array})
)


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _scan(name: str, data: bytes) -> tuple[str, dict[str, Span]]:
    def not_one(reason: str) -> AnnotaskError:
        return AnnotaskError("validation_failed", f"path: {name} is not a notebook: {reason}")

    try:
        text = data.decode()
    except UnicodeDecodeError as problem:
        raise documents.damaged(name, f"byte {problem.start} is not UTF-8") from None
    start = jsontext.skip_space(text, text.startswith("\ufeff"))
    if not text.startswith("{", start) and not _CONFLICT_MARKER.match(text):
        raise not_one("it is not a JSON object" if text.strip() else "it is empty")
    try:
        top = jsontext.read_object(text, start, {"cells": jsontext.read_array, "worksheets": _WORKSHEETS})
        if (rest := jsontext.skip_space(text, top.end)) < len(text):
            raise json.JSONDecodeError("Extra data", text, rest)
    except RecursionError:
        raise not_one("it is nested too deeply") from None
    except ValueError as problem:
        if marker := _CONFLICT_MARKER.search(text):
            line = text.count("\n", 0, marker.start()) + 1
            raise documents.damaged(name, f"it has a git conflict marker on line {line}") from None
        raise documents.damaged(name, f"invalid JSON: {problem}") from None
    members: dict[str, Span] = top.value
    if "cells" not in members and members.get("worksheets", Span([], 0, 0)).value:
        members = members | members["worksheets"].value[0].value | {"metadata": members.get("metadata", top)}
    if "cells" not in members:
        raise not_one('it has no "cells" list')
    for index, cell in enumerate(members["cells"].value):
        if not isinstance(cell.value, dict):
            raise documents.damaged(name, f"cell {index + 1} is not an object")
    return text, members


class Digests:
    """An open tab asks for them at each pause in typing. The copies of a notebook share them."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._outputs: dict[range, str] = {}

    @cached_property
    def file(self) -> str:
        return hashlib.sha256(self._data).hexdigest()

    def of_outputs(self, cell: Cell) -> str:
        """For a cell as it is in the file."""
        if cell.place not in self._outputs:
            self._outputs[cell.place] = outputs.digest_of(cell)
        return self._outputs[cell.place]


class Notebook:
    def __init__(self, name: str, data: bytes) -> None:
        text, members = _scan(name, data)
        self.data, self.digests = data, Digests(data)
        self._text, self._array, self._style = text, members["cells"], Style(text)
        self._is_version_3 = "worksheets" in members
        self._depth = 4 if self._is_version_3 else 2
        self.metadata = as_object(members["metadata"].value if "metadata" in members else None)
        minor = members["nbformat_minor"].value if "nbformat_minor" in members else 0
        self.minor = minor if isinstance(minor, int) and not self._is_version_3 else 0
        self.cells = [self._cell(span.value, range(span.start, span.end)) for span in self._array.value]
        uses = Counter(cell.id for cell in self.cells)
        for cell in self.cells:
            if not cell.id or uses[cell.id] > 1:
                cell.id, cell.anonymous = "", True

    @property
    def kernel_name(self) -> str:
        return str(as_object(self.metadata.get("kernelspec")).get("name") or "")

    @property
    def language(self) -> str:
        named = as_object(self.metadata.get("kernelspec")).get("language")
        named = named or as_object(self.metadata.get("language_info")).get("name")
        return str(
            named or ("python" if self.kernel_name in ("", "python2", "python3") else self.kernel_name)
        ).lower()

    def render(self, cells: list[Cell], metadata: Json | None = None) -> bytes:
        return b"".join(self.pieces(cells, metadata))

    def pieces(self, cells: list[Cell], metadata: Json | None = None) -> Iterator[bytes]:
        """The file with these cells, each of which came from this notebook's `cells`, `edit` or `adopt`."""
        text, style, spans = self._text, self._style, self._array.value
        if spans and cells:
            gaps = [text[one.end : other.start] for one, other in pairwise(spans)]
            gaps += [gaps[-1] if gaps else style.comma(self._depth)] * len(cells)
            gaps[len(cells) - 1] = text[spans[-1].end :]
            body = chain.from_iterable(zip(map(self._text_of, cells), gaps, strict=False))
            parts: Iterable[str] = chain([text[: spans[0].start]], body)
        else:
            inner = style.comma(self._depth).join(map(self._text_of, cells))
            array = f"[{style.line(self._depth)}{inner}{style.line(self._depth - 1)}]" if cells else "[]"
            parts = [text[: self._array.start], array, text[self._array.end :]]
        if metadata is not None and metadata != self.metadata:
            parts = [style.set_member("".join(parts), "metadata", lambda _: style.encode(metadata, 1), 0)]
        return map(str.encode, parts)

    def edit(self, cell: Cell, **fields: Any) -> Cell:
        """The cell with these format-4 fields set. Its other characters stay."""
        raw = before = self._text_of(cell)
        style, depth = self._style, self._depth
        stored = fields
        if self._is_version_3:
            # Only a code cell's fields have other names; a heading keeps its level.
            old = self._stored(cell.value | {"source": cell.source})
            new = self._stored(cell.value | {"source": cell.source} | fields)
            stored = {key: value for key, value in new.items() if value != old.get(key)}
        for key, value in stored.items():
            if key in ("source", "input"):
                if joined(value) != cell.source:
                    encode = partial(style.encode_text, joined(value), raw, depth=depth + 1)
                    raw = style.set_member(raw, key, encode, depth)
            elif self._is_version_3 or value != cell.value.get(key, ...):
                raw = style.set_member(raw, key, partial(_constant, style.encode(value, depth + 1)), depth)
        if raw == before:
            return cell
        return replace(
            cell, source=fields.get("source", cell.source), value=cell.value | fields, rewritten=raw
        )

    def adopt(self, cell: Cell) -> Cell:
        """A cell from elsewhere, written as this file writes its own."""
        value = dict(cell.value) or {"cell_type": cell.type, "id": "", "metadata": {}, "source": []}
        if cell.type == "code" and "outputs" not in value:
            value = dict(sorted((value | {"execution_count": None, "outputs": []}).items()))
        if joined(value.get("source")) != cell.source:
            value["source"] = jsontext.split_lines(cell.source)
        if self.minor >= 5 and cell.id:
            value["id"] = cell.id
        else:
            value.pop("id", None)
        raw = self._style.encode(self._stored(value) if self._is_version_3 else value, self._depth)
        return Cell(cell.id, cell.type, cell.source, value, rewritten=raw, anonymous=not self._own_id(value))

    def problem(self, cell: Cell) -> str | None:
        """What nbformat's schema has against a cell. Jupyter opens such notebooks, so we do too."""
        from annotask_jupyter.notebooks import schema

        return schema.problem(cell.value, self.minor)

    def _text_of(self, cell: Cell) -> str:
        return cell.rewritten or self._text[cell.place.start : cell.place.stop]

    def _cell(self, value: Json, place: range) -> Cell:
        if self._is_version_3:
            value = _converted("upgrade_cell", value)
        return Cell(
            self._own_id(value), str(value.get("cell_type", "raw")), joined(value.get("source")), value, place
        )

    @staticmethod
    def _own_id(value: Json) -> str:
        # Colab keeps ids in the metadata of its format 4.0 files.
        found = value.get("id") or as_object(value.get("metadata")).get("id")
        return found if isinstance(found, str) else ""

    @staticmethod
    def _stored(value: Json) -> Json:
        if value.get("cell_type") != "code":
            return value
        stored = _converted("downgrade_cell", value)
        return {key: item for key, item in stored.items() if item is not None}


def _constant(text: str, old: Span | None) -> str:
    return text


def _converted(direction: str, value: Json) -> Json:
    """A cell between formats 3 and 4, by nbformat."""
    from nbformat import from_dict
    from nbformat.v4 import convert

    cell = from_dict(copy.deepcopy(value))
    try:
        if cell.get("cell_type") == "heading":
            cell.update(cell_type="markdown")
        for output in cell.get("outputs", []):
            if isinstance(output.get("json"), list):
                output["json"] = joined(output["json"])
        return {key: item for key, item in getattr(convert, direction)(cell).items() if key != "id"}
    except (AttributeError, KeyError, TypeError, ValueError) as problem:
        raise AnnotaskError(
            "damaged_file", f"A cell of this format 3 notebook is malformed: {problem}"
        ) from None
