"""The README and docs/, as the links, headings and examples in them."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
_BLOCK = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass
class Example:
    place: str
    marker: str
    language: str
    code: str


def name(page):
    return page.relative_to(ROOT).as_posix()


@cache
def text(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return _BLOCK.sub("", text(page))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link that stays in the repository."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def examples():
    return [
        Example(f"{name(page)}-{number}", *block)
        for page in PAGES
        for number, block in enumerate(_BLOCK.findall(text(page)), 1)
    ]
