"""Outputs in one form, compared by what they show, and summarised for an agent."""

import re
from array import array
from base64 import b64decode
from contextlib import suppress
from typing import Any

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.colours import without_colours
from annotask_jupyter.core.jsonio import Json, as_object
from annotask_jupyter.core.models import Model
from annotask_jupyter.notebooks import jsontext
from annotask_jupyter.notebooks.cells import Cell, digest, joined

IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
_PACKED_TYPES = {"i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I", "f4": "f", "f8": "d"}
_WIDGET = "application/vnd.jupyter.widget-view+json"
_ALTAIR_CALL = re.compile(r'\}\)\((?=\{")')
_LIBRARY_FRAME = re.compile(
    r"^(File .*(?:(?:site|dist)-packages|\.pyx:|\.pxi:).*)(?:\n(?: |-+>).*)+\n?", re.MULTILINE
)
# What differs at every run: addresses, generated element ids, temporary file names, prompt numbers.
_VOLATILE = re.compile(
    r"0x[0-9a-fA-F]{6,}|T_[0-9a-f]{5}|[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}|ipykernel_\d+[/\\]\d+"
    r"|In ?\[\d+\]|<dc:date>[^<]*|(?<=[\"#])[pm][0-9a-f]{10}\b"
)


def normalised(outputs: list[Json]) -> list[Json]:
    """Each text is one string, and neighbouring pieces of a stream are one output."""
    result: list[Json] = []
    for output in outputs:
        output = dict(output)
        if output.get("output_type") == "stream":
            output["text"] = joined(output.get("text"))
            if result and result[-1].get("name", ...) == output.get("name") and "text" in result[-1]:
                result[-1]["text"] += output["text"]
                continue
        elif "data" in output:
            data = as_object(output["data"]).items()
            output["data"] = {mime: item if mime.endswith("json") else joined(item) for mime, item in data}
        result.append(output)
    return result


def as_saved(raw: list[Json]) -> list[Json]:
    """As Jupyter writes outputs: keys in order, and text as lists of lines."""
    saved = normalised(jsonio.decode(jsonio.encode(raw)))
    for output in saved:
        if "text" in output:
            # A progress bar redraws its line; only the last drawing shows.
            output["text"] = [
                line[line.rfind("\r", 0, -2) + 1 :] for line in jsontext.split_lines(output["text"])
            ]
        for mime, item in output.get("data", {}).items():
            if mime.startswith("text/") or mime in ("image/svg+xml", "application/javascript"):
                output["data"][mime] = jsontext.split_lines(item)
    return [_sorted(output) for output in saved]


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return [*map(_sorted, value)] if isinstance(value, list) else value


def digest_of(cell: Cell) -> str:
    return digest([cell.execution_count, normalised(cell.outputs)])


def _unwrapped(base64: str) -> str:
    return "".join(base64.split()) if "\n" in base64 else base64


def _shown(output: Json) -> Any:
    if output.get("output_type") == "stream":
        return output.get("name"), _VOLATILE.sub("", output["text"])
    if output.get("output_type") == "error":
        return output.get("ename"), _VOLATILE.sub("", str(output.get("evalue")))
    data: Json = output.get("data", {})
    if images := {mime: _unwrapped(data[mime]) for mime in IMAGE_TYPES if mime in data}:
        return images
    structured = {mime: item for mime, item in data.items() if mime.endswith("json") and mime != _WIDGET}
    return structured or {mime: _VOLATILE.sub("", item) for mime, item in data.items() if mime != _WIDGET}


def same(one: list[Json], other: list[Json]) -> bool:
    return one == other or [*map(_shown, normalised(one))] == [*map(_shown, normalised(other))]


def clipped(text: str, limit: int) -> str:
    """Both ends are kept: a table starts with its header, and a traceback ends with its cause."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n… {len(text) - limit:,} characters left out …\n{text[-(limit // 2) :]}"


def error_text(output: Json) -> str:
    lines = output.get("traceback")
    trace = "\n".join(map(str, lines)) if isinstance(lines, list) else ""
    return without_colours(trace or f"{output.get('ename')}: {output.get('evalue')}")


class Summary(Model):
    type: str
    """stream, error, display_data or execute_result."""
    mime_types: list[str]
    text: str


def _unpacked(values: Any) -> Any:
    """Plotly packs numbers as base64, which a model cannot read."""
    with suppress(KeyError, TypeError, ValueError):
        return array(_PACKED_TYPES[values["dtype"]], b64decode(values["bdata"])).tolist()
    return values


def _plotly_text(figure: Json) -> str:
    title = as_object(as_object(figure.get("layout")).get("title")).get("text", "")
    listed = figure.get("data")
    traces = [as_object(trace) for trace in listed] if isinstance(listed, list) else []
    kept = ("type", "name", "x", "y", "z", "labels", "values")
    shown = [{key: _unpacked(trace[key]) for key in kept if key in trace} for trace in traces]
    return f"Plotly figure {title!r}: {jsonio.encode(shown).decode()}"


def _vega_spec(data: Json) -> Json:
    """Altair's default output is a page, with the chart as the argument of its script."""
    if "vegaEmbed" in (page := data.get("text/html", "")) and (found := _ALTAIR_CALL.search(page)):
        with suppress(ValueError, RecursionError):
            return as_object(jsontext.read(page, found.end()).value)
    return next((as_object(item) for mime, item in data.items() if "vnd.vega" in mime), {})


def _vega_text(spec: Json) -> str:
    shown = {key: value for key, value in spec.items() if key not in ("$schema", "config")}
    return f"Vega chart: {jsonio.encode(shown).decode()}"


def summarise(output: Json, limit: int) -> Summary:
    """`output` is normalised."""
    data: Json = output.get("data", {})
    text: object
    if output.get("output_type") == "error":
        # A library's source would crowd out the user's own frames.
        text = _LIBRARY_FRAME.sub(r"\1", error_text(output))
    elif figure := data.get("application/vnd.plotly.v1+json"):
        text = _plotly_text(as_object(figure))
    elif spec := _vega_spec(data):
        text = _vega_text(spec)
    else:
        text = (
            output.get("text") or data.get("text/markdown") or data.get("text/plain") or data.get("text/html")
        )
    shown = clipped(without_colours(str(text or "")), limit)
    return Summary(type=str(output.get("output_type")), mime_types=list(data), text=shown)
