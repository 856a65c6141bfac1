"""Where a file renders components, in JSX or in a template, and where it passes them on as values."""

import re
from collections.abc import Iterator, Mapping
from typing import TypedDict

from annotask_jupyter.codebase.facts.kinds import SCRIPTS
from annotask_jupyter.codebase.facts.source import Script, Source

Tag = tuple[str, int, int, int]
"""As it is written, its first and last line, and how many attributes it has: -1 for a value."""

_BRACES = rb"\{[^{}]*+\}"
for _ in range(6):
    _BRACES = rb"\{(?:[^{}]++|%b)*+\}" % _BRACES
_QUOTED = rb""""[^"]*+"|'[^']*+'|%b""" % _BRACES
ATTRIBUTES = rb"""((?:[^<>"'{]++|%b)*+)""" % _QUOTED
NOT_MARKUP = rb"!--.*?(?:-->|\Z)|script(?![\w-])(?:[^<]++|<(?!/script))*+|style(?![\w-])[^<]*+"

_NAME = rb"[A-Z][\w$.\x80-\xff-]*+|[a-z][a-z0-9]*+[A-Z.-][\w$.-]*+"
_JSX = re.compile(rb"<(%b)" % _NAME)
_MARKUP = re.compile(rb"<(?:(/?)(%b)(?![^\s/>])%b|%b)" % (_NAME, ATTRIBUTES, NOT_MARKUP), re.DOTALL)
_VUE_MARKUP = re.compile(_MARKUP.pattern.replace(_NAME, _NAME + rb"|(?!script|style)[a-z]++"), re.DOTALL)
_ATTRIBUTE = re.compile(rb"""(?:[^\s"'{/]++|%b)++""" % _QUOTED)
_LAZY = re.compile(
    rb"""([A-Z]\w*)\s*[=:]\s*(?:[\w.]+\(\s*)?(?:\{\s*loader:\s*)?(?:async\s*)?\(\)\s*=>\s*"""
    rb"""import\(\s*["']([^"'\n]+)["']\s*\)(?:\s*\.then\([^.;]{1,80}\.(\w+))?"""
)
_HOLDS_VALUE = {"pair", "object", "array", "arguments", "jsx_expression", "ternary_expression"}
_HOLDS_VALUE |= {"variable_declarator", "return_statement", "assignment_expression"}
# Vue takes `<modal>` for an imported `Modal`, but never `<button>` for a `Button`.
_NATIVE = re.compile(
    "address|article|aside|audio|body|button|canvas|caption|circle|code|data|details|dialog|embed|field|"
    "figure|filter|footer|form|head|header|iframe|image|input|label|legend|line|link|main|mark|mask|menu|"
    "meter|option|output|path|picture|progress|search|section|select|slot|source|span|summary|switch|"
    "table|template|text|textarea|time|title|track|video|view"
)


class Tags(TypedDict):
    tags: list[Tag]
    lazy: dict[str, tuple[str, str]]
    """What it imports on demand, by local name."""
    bound: list[str]
    """The tags of a Vue template that are variables of its script, and so not global components."""


def pascal_case(name: str) -> str:
    words = [name] if name.isalnum() else re.findall(r"[^\W_]+", name)
    return "".join(word[0].upper() + word[1:] for word in words)


def markup_start(source: Source) -> int:
    return source.scripts[0].root.end_byte if source.suffix == ".astro" and source.scripts else 0


def _in_markup(data: bytes, start: int, end: int, pattern: re.Pattern[bytes] = _MARKUP) -> Iterator[Tag]:
    """One that is never closed is left out: it is a type argument, or prose."""
    opened: dict[bytes, list[tuple[int, bytes]]] = {}
    line, counted = 1, 0
    for found in pattern.finditer(data, start, end):
        closes, name, attributes = found.groups()
        if not name:
            continue
        line, counted = line + data.count(b"\n", counted, found.start()), found.start()
        if not closes:
            opened.setdefault(name, []).append((line, attributes))
        if (closes or attributes.endswith(b"/")) and opened.get(name):
            first, given = opened[name].pop()
            last = line + attributes.count(b"\n")
            yield name.decode(errors="replace"), first, last, len(_ATTRIBUTE.findall(given))


def _is_component(name: bytes) -> bool:
    """As JSX sees it: `linearGradient` is none."""
    return name[:1].isupper() or b"." in name


def _in_script(source: Source) -> Iterator[Tag]:
    data, has_jsx, read_to = source.data, source.suffix != ".ts", 0
    if b"/>" not in data and b"</" not in data:
        return
    root = source.scripts[0].root
    for found in _JSX.finditer(data):
        if found.start() < read_to or not (b"-" in found[1] or (has_jsx and _is_component(found[1]))):
            continue
        if not (node := root.descendant_for_byte_range(found.start(), found.start() + 2)):
            continue
        if (kind := node.type) in ("jsx_self_closing_element", "jsx_opening_element"):
            whole = node.parent or node if kind == "jsx_opening_element" else node
            name = found[1].decode(errors="replace")
            yield name, node.start_point[0] + 1, whole.end_point[0] + 1, node.named_child_count - 1
        elif kind == "string_fragment" and b"-" in found[1] and (template := node.parent):
            read_to = template.end_byte
            yield from (tag for tag in _in_markup(data, node.start_byte, read_to) if "-" in tag[0])


def _as_value(name: str, data: bytes, scripts: list[Script]) -> Tag | None:
    """Its last mention decides, since a name is seldom both a value and a type."""
    word, at = name.encode(), len(data)
    while (at := data.rfind(word, 0, at)) > 0:
        end = at + len(word)
        if data[at - 1 : at].isalnum() or data[end : end + 1].isalnum():
            continue
        root = next((one.root for one in scripts if one.root.start_byte <= at < one.root.end_byte), None)
        if root is None:
            if re.search(rb"""(?:\{|:[\w-]+=")\Z""", data[max(at - 40, 0) : at]):
                line = data.count(b"\n", 0, at) + 1
                return name, line, line, -1
        elif node := root.descendant_for_byte_range(at, end):
            if node.type in ("identifier", "shorthand_property_identifier"):
                is_value = node.end_byte - node.start_byte == len(word) and (parent := node.parent)
                line = node.start_point[0] + 1
                return (name, line, line, -1) if is_value and parent and parent.type in _HOLDS_VALUE else None
            if node.type == "type_identifier":
                break
    return None


def _in_vue(source: Source, imported: Mapping[str, object]) -> list[Tag]:
    """Tags of one lower-case word are mostly HTML's, so they are read only where one matches an import."""
    data = source.data
    lowered = {name.lower() for name in imported if name.istitle()}
    lowered = {name for name in lowered if f"<{name}".encode() in data and not _NATIVE.fullmatch(name)}
    tags = _in_markup(data, 0, len(data), _VUE_MARKUP if lowered else _MARKUP)
    return [tag for tag in tags if tag[0] in lowered or not (tag[0].isalnum() and tag[0].islower())]


def extract(source: Source) -> Tags | None:
    data, imported = source.data, source.facts.get("imports", {}).get("names", {})
    if source.suffix in SCRIPTS:
        tags = list(_in_script(source))
    elif source.suffix == ".vue":
        tags = _in_vue(source, imported)
    else:
        tags = list(_in_markup(data, markup_start(source), len(data)))
        tags = [tag for tag in tags if "-" in tag[0]] if source.suffix == ".html" else tags
    rendered = {pascal_case(tag[0].partition(".")[0]) for tag in tags} if source.suffix == ".vue" else set()
    bound = []
    if unknown := rendered - imported.keys():
        code = b"\n".join(script.root.text or b"" for script in source.scripts)
        declared = re.findall(rb"(?:const|let|function)\s+(\w+|[\[{][^=]*)", code)
        bound = sorted(unknown.intersection(re.findall(r"\w+", b" ".join(declared).decode(errors="replace"))))
    rendered.update(tag[0] for tag in tags)
    for name in imported:
        if name[0].isupper() and not name.isupper() and name not in rendered:
            tags += filter(None, [_as_value(name, data, source.scripts)])
    if not tags:
        return None
    lazy = {
        name.decode(): (module.decode(errors="replace"), member.decode() or "default")
        for name, module, member in (_LAZY.findall(data) if b"import(" in data else ())
    }
    return {"tags": sorted(tags, key=lambda tag: tag[1]), "lazy": lazy, "bound": bound}
