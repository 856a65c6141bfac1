"""JSON in and out, with the limits that keep stored data readable."""

import re
from codecs import BOM_UTF8
from typing import Any

from pydantic_core import from_json, to_json

from annotask_jupyter.core.errors import AnnotaskError

Json = dict[str, Any]

# Well under the parser's own limit of 200, so that what we accept still reads once it is stored.
MAX_DEPTH = 64
MAX_BODY_BYTES = 4 * 1024 * 1024

# JavaScript writes half a surrogate pair when it cuts text inside an emoji. UTF-8 cannot hold one.
_SURROGATES = re.compile(rb"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2}))", re.IGNORECASE)


def mend_surrogates(data: bytes) -> bytes:
    return _SURROGATES.sub(lambda found: rb"\ufffd" if found[1] else found[0], data)


def decode(data: bytes) -> Any:
    """Parse JSON. The ValueError for bad JSON gives the line and column."""
    data = data.removeprefix(BOM_UTF8)
    try:
        return from_json(data, allow_inf_nan=False)
    except ValueError:  # looking for half pairs takes as long as parsing, and they are rare
        return from_json(mend_surrogates(data), allow_inf_nan=False)


def encode(value: Any, *, indent: int | None = None) -> bytes:
    return to_json(value, indent=indent, inf_nan_mode="null")


def encode_with(head: Json, key: str, items: list[bytes]) -> bytes:
    """`head`, plus a list under `key` whose items are JSON already."""
    parts = items.copy() or [b""]
    parts[0] = encode(head | {key: []}).removesuffix(b"]}") + parts[0]
    parts[-1] += b"]}"
    return b",".join(parts)


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def without_empties(value: Any) -> Any:
    """Drop the keys that hold null or [], at every depth: an agent pays for each token."""
    if isinstance(value, dict):
        return {key: without_empties(item) for key, item in value.items() if item is not None and item != []}
    return [without_empties(item) for item in value] if isinstance(value, list) else value


def as_json(arguments: Json) -> Json:
    """Python values as they would arrive over HTTP, so that every surface checks the same thing."""
    converted, size = {}, 0
    for field, value in arguments.items():
        try:
            if (size := size + len(data := encode(value))) > MAX_BODY_BYTES:
                raise AnnotaskError(
                    "body_too_large", f"{field}: a request may not exceed {MAX_BODY_BYTES >> 20} MiB"
                )
            converted[field] = decode(data)
        except ValueError as problem:
            raise AnnotaskError(
                "validation_failed", f"{field}: cannot be stored as JSON: {problem}"
            ) from None
    return converted


def check_depth(arguments: Json) -> None:
    """Refuse input that is nested too deeply, naming its field."""
    for field, value in arguments.items():
        level = [value]
        for _ in range(MAX_DEPTH):
            level = [
                child
                for item in level
                if isinstance(item, dict | list)
                for child in (item.values() if isinstance(item, dict) else item)
            ]
            if not level:
                break
        else:
            raise AnnotaskError("validation_failed", f"{field}: nested deeper than {MAX_DEPTH} levels")
