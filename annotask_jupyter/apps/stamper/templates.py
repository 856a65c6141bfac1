"""Stamps Vue and Svelte components."""

from collections.abc import Callable
from urllib.parse import urlencode

from annotask_jupyter.apps.hooks.annotask_stamping.markup import EXPRESSION, attributes, splice, start_tags
from annotask_jupyter.apps.stamper.elements import VISIBLE
from annotask_jupyter.core import markup

_VUE_STRUCTURE = frozenset(("template", "slot", "transition", "keepalive", "teleport", "suspense"))


def stamp_svelte(code: str, file: str, mfe: str) -> str:
    def stamp_of(line: int, tag: str) -> str:
        is_element = tag in VISIBLE or "-" in tag or tag == "svelte:element"
        return attributes(file, line, tag, mfe) if is_element else ""

    if (spans := markup.svelte_expressions(code)) is None:
        return code
    # The space keeps `<div{...props}>` a div.
    return _stamp(code, markup.mask(code, spans, EXPRESSION, first=" "), stamp_of)


def stamp_vue(code: str, file: str, mfe: str) -> str:
    def stamp_of(line: int, tag: str) -> str:
        if tag in VISIBLE:
            return attributes(file, line, tag, mfe)
        if tag.replace("-", "").lower() in _VUE_STRUCTURE:
            return ""
        # Vue reserves `ref_key`: no component receives it, and the bridge reads it from the virtual node.
        place = urlencode({"file": file, "line": line, "tag": tag, "mfe": mfe})
        return f' ref_key="annotask?{place.replace("&", "&amp;")}"'

    start, end = markup.vue_template(code)
    return _stamp(code, " " * start + code[start:end], stamp_of)


def _stamp(code: str, masked: str, stamp_of: Callable[[int, str], str]) -> str:
    edits = []
    line, counted = 1, 0
    for _, place, tag in start_tags(masked):
        line += code.count("\n", counted, place)
        edits.append((place, place, stamp_of(line, tag)))
        counted = place
    return splice(code, edits)
