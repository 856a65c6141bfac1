"""`CONTEXT.md`: a tentacle's name, its description, and the block of suggested skills."""

import re
from typing import NamedTuple

from annotask_jupyter.core import documents
from annotask_jupyter.deck.files import CONTEXT
from annotask_jupyter.deck.markdown import Document, heading

_START, _END = "<!-- octogent:suggested-skills:start -->", "<!-- octogent:suggested-skills:end -->"
_HINT = "Load these when the work calls for them."
_SKILL = re.compile(r"\s*+(?:[-*+•]|\d{1,9}[.)])\s++`([^`]+)`")


class Context(NamedTuple):
    title: str | None
    """Without one, the folder is not a tentacle."""
    description: str
    skills: list[str]


def _marker(prose: list[tuple[int, str]], marker: str, after: int = -1) -> int | None:
    return next((at for at, line in prose if at > after and line.strip() == marker), None)


def _introduction(lines: list[str]) -> tuple[str | None, str]:
    for at, line in enumerate(lines):
        found = heading(line)
        is_underlined = set("".join(lines[at + 1 : at + 2])) == {"="}
        if is_underlined or (found and found[0] == 1 and found[1]):
            below = "".join(lines[at + 1 + is_underlined :][:1])
            return found[1] if found else line, "" if heading(below) else below
    return None, ""


def parse(text: str) -> Context:
    prose = list(Document(text).prose())
    start = _marker(prose, _START)
    end = None if start is None else _marker(prose, _END, start)
    block = range(0) if start is None or end is None else range(start, end)
    skills = {found[1].strip() for at, line in prose if at in block and (found := _SKILL.match(line))}
    own = [bare for at, line in prose if at not in block and (bare := line.strip()) and bare[:4] != "<!--"]
    return Context(*_introduction(own), sorted(skills))


def with_skills(text: str, skills: list[str]) -> str:
    """The block moves to the end, or goes if there are no skills. All else stays as it is."""
    document = Document(text)
    prose = list(document.prose())
    if (start := _marker(prose, _START)) is not None:
        end, again = _marker(prose, _END, start), _marker(prose, _START, start)
        if end is None or (again is not None and again < end):
            raise documents.damaged(CONTEXT, f"the skills block at line {start + 1} lacks {_END}")
        is_set_off = start and not document.lines[start - 1].strip()
        has_text_below = "".join(document.lines[end + 1 : end + 2]).strip()
        del document.lines[start - 1 if is_set_off and not has_text_below else start : end + 1]
    if names := sorted(set(filter(None, skills))):
        bullets = [f"- `{name}`" for name in names]
        document.append(["", _START, "## Suggested Skills", "", _HINT, "", *bullets, _END])
    return document.text()
