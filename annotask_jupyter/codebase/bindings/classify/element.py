"""Picks the language for a file, and puts the classification together."""

import hashlib
from collections.abc import Callable

from annotask_jupyter.codebase.bindings.classify import jsx, python, templates, verdicts
from annotask_jupyter.codebase.bindings.classify.verdicts import NoElement, Verdict
from annotask_jupyter.codebase.facts.kinds import PYTHON, SCRIPTS, TEMPLATES
from annotask_jupyter.codebase.facts.source import Source
from annotask_jupyter.core.jsonio import Json

_HASHED_LINES = 5
_ANALYZERS: tuple[tuple[tuple[str, ...], str, Callable[[Source, int, str | None], Verdict]], ...] = (
    (SCRIPTS, "jsx", jsx.classify),
    ((".vue",), "vue-sfc", templates.vue),
    ((".svelte",), "svelte", templates.svelte),
    (TEMPLATES, "template", templates.jinja),
    (PYTHON, "python", python.classify),
)


def failed(error: str) -> Json:
    return {"analyzer": "none", "props": [], "text": {"kind": "unknown"}, "excerpt_hash": "", "error": error}


def classify(file: str, code: str, line: int, tag: str | None) -> Json:
    """`code` is the text of the file, or of a notebook's cell."""
    lines = code.removesuffix("\n").split("\n")
    excerpt = "\n".join(lines[max(0, line - 1 - _HASHED_LINES) : line + _HASHED_LINES])
    known: Json = {"excerpt_hash": hashlib.sha256(excerpt.encode(errors="replace")).hexdigest()[:16]}
    source = Source(file.lower().replace(".ipynb", ".py"), code.encode(errors="replace"))
    if not (found := next((one for one in _ANALYZERS if source.suffix in one[0]), None)):
        return failed(f"{file} is not JSX, Vue, Svelte, an HTML template or Python") | known
    _, known["analyzer"], analyze = found
    if line > len(lines):
        return failed(f"line {line} is past the last, {len(lines)}") | known
    try:
        verdict = analyze(source, line, tag)
    except NoElement as error:
        return failed(f"{error}; the file has {source.problem}" if source.problem else str(error)) | known
    if loop := verdict.loop:
        named = {"iterable": loop.iterable, "alias": loop.alias}
        known["loop"] = {
            key: verdicts.shown(" ".join(value.split()))
            for key, value in named.items()
            if value or key == "iterable"
        }
    return {
        "tag": verdict.tag,
        "props": verdicts.without_password(verdict.props),
        "text": verdict.text,
    } | known
