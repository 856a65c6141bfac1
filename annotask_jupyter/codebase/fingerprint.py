"""Finds where an element was probably written, from its text and classes alone."""

import os
import re
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from annotask_jupyter.codebase.index.service import Index
from annotask_jupyter.core import paths, walk
from annotask_jupyter.core.models import Model
from annotask_jupyter.core.operations import Call, Command, Route, Tool, operation
from annotask_jupyter.core.project import Project
from annotask_jupyter.core.redaction import redact_source

MAX_FILES, MAX_FILE_BYTES, MAX_SEARCHED_BYTES = 50_000, 512 * 1024, 128 * 1024 * 1024
_SOURCE = re.compile(
    r"\.(?:x?html?|jinja2?|j2|[cm]?[jt]sx?|vue|svelte|astro|py|mdx?|erb|php|twig|hbs|njk|liquid|ejs)$", re.I
)
_ASIDE = re.compile(r"(?:^|[/._-])(?:tests?|spec|stories|dist|build|min|readme|changelog)[/._-]", re.I)
_TAG = re.compile(r"<([A-Za-z][\w.:-]*)")
_IN_CLASS_LIST = re.compile(r"""class(?:[^>]|=>|[ }]> )*[\s"'`=]\Z""")
_LOOK_BACK, _HITS_PER_FILE = 600, 200
_SPELLINGS = {"&": "&(?:amp;)?", "'": r"(?:\\?'|&apos;|&#39;)", '"': r'(?:\\?"|&quot;)'}


class Likeness(Model):
    tag: str | None = Field(default=None, max_length=200)
    text: str | None = Field(default=None, max_length=2000)
    classes: list[str] = Field(default_factory=list, max_length=200)

    @field_validator("classes", mode="before")
    @classmethod
    def _split(cls, value: Any) -> Any:
        listed = [value] if isinstance(value, str) else value
        if not isinstance(listed, list):
            return value
        return [name for item in listed for name in str(item).replace(",", " ").split()]

    @property
    def words(self) -> list[str]:
        """Shorter text is found everywhere."""
        return text.split()[:12] if len(text := (self.text or "").strip()) >= 3 else []


class Resolve(Likeness):
    limit: int = Field(default=5, ge=1, le=20)

    @model_validator(mode="after")
    def _has_a_clue(self) -> Self:
        if not self.classes and not self.words:
            raise ValueError("give classes, or text of at least 3 characters")
        return self


class Candidate(Model):
    file: str
    line: int
    score: float
    """From 0 to 1: how much of the text, the classes and the tag is there."""
    excerpt: str


class Candidates(Model):
    candidates: list[Candidate]
    searched_files: int
    capped: bool
    """Whether the project was too large to search whole."""


@dataclass
class _Found:
    text: float = 0
    classes: set[str] = field(default_factory=set)


def _is_small(file: str) -> bool:
    with suppress(OSError):
        return stat.S_ISREG((found := os.lstat(file)).st_mode) and found.st_size <= MAX_FILE_BYTES
    return False


def source_files(project: Project) -> list[str] | None:
    """None if there are too many files to list. With no watch it walks, since a search needs no parse."""
    try:
        listed = project.service(Index).watched_paths() or walk.walk(project.root, MAX_FILES).files
    except walk.TooManyFiles:
        return None
    own = (path for path in listed if _SOURCE.search(path) and not path.startswith("../"))
    return sorted(
        path for path in own if not paths.is_secret(path) and _is_small(os.path.join(project.root, path))
    )


def read_source(root: Path, path: str) -> str:
    with suppress(OSError):
        return (root / path).read_text(encoding="utf-8-sig", errors="replace")
    return ""


def _phrase(words: list[str]) -> re.Pattern[str]:
    spelled = ("".join(_SPELLINGS.get(letter) or re.escape(letter) for letter in word) for word in words)
    return re.compile(r"\s+".join(spelled))


def _hits(pattern: re.Pattern[str], source: str) -> Iterator[re.Match[str]]:
    return (found for found, _ in zip(pattern.finditer(source), range(_HITS_PER_FILE), strict=False))


def _opening(source: str, at: int) -> int:
    """Where the element around `at` opens; outside markup, where the line starts."""
    start = source.rfind("<", max(at - _LOOK_BACK, 0), at)
    return start if start >= 0 and _TAG.match(source, start) else source.rfind("\n", 0, at) + 1


class _Search:
    def __init__(self, wanted: Likeness) -> None:
        self._wanted, words = wanted, wanted.words
        # Text runs on into a child's or into a variable, so its first words count for something.
        self._phrases = [(_phrase(words), 1.0)] if words else []
        self._phrases += [(_phrase(words[:n]), 0.2 * n) for n in (3, 2) if len(words) > n]
        self._classes = {name: re.compile(re.escape(name) + r"(?![\w-])") for name in wanted.classes}
        self._weights = 0.55 * bool(words), 0.35 * bool(wanted.classes), 0.1 * bool(wanted.tag)

    def within(self, path: str, source: str) -> Iterator[Candidate]:
        elements = defaultdict[int, _Found](_Found)
        for pattern, worth in self._phrases:
            for hit in _hits(pattern, source):
                stands_alone = source[max(hit.start() - 80, 0) : hit.start()].rstrip()[-1:] in ">\"'`"
                found = elements[_opening(source, hit.start())]
                found.text = max(found.text, worth if stands_alone else worth * 0.6)
        for name, pattern in self._classes.items():
            for hit in _hits(pattern, source):
                start = _opening(source, hit.start())
                before = source[max(start, hit.start() - _LOOK_BACK) : hit.start()]
                if _IN_CLASS_LIST.search(before):
                    elements[start].classes.add(name)
        line, counted = 1, 0
        for start, found in sorted(elements.items()):
            line, counted = line + source.count("\n", counted, start), start
            tag = _TAG.match(source, start)
            same_tag = bool(tag and tag[1].lower() == (self._wanted.tag or "").lower())
            shares = found.text, len(found.classes) / max(len(self._classes), 1), same_tag
            score = sum(share * weight for share, weight in zip(shares, self._weights, strict=True))
            score *= (0.7 if _ASIDE.search(path) else 1) / sum(self._weights)
            excerpt = source[start : start + 200].partition("\n")[0].strip()
            yield Candidate(file=path, line=line, score=round(score, 3), excerpt=excerpt)


def search(root: Path, files: Iterable[str] | None, wanted: Likeness, limit: int) -> Candidates:
    finder, found, count, room = _Search(wanted), list[Candidate](), 0, MAX_SEARCHED_BYTES
    for path in files or ():
        source = read_source(root, path)
        if (room := room - len(source)) < 0:
            break
        count += 1
        found = sorted([*found, *finder.within(path, source)], key=lambda one: -one.score)[:limit]
    for one in found:
        one.excerpt = redact_source(one.excerpt)
    return Candidates(candidates=found, searched_files=count, capped=files is None or room < 0)


@operation(
    "code.resolve_fingerprint",
    access="agent",
    route=Route("GET", "resolve-fingerprint"),
    tool=Tool("annotask_resolve_fingerprint"),
    command=Command("resolve-fingerprint"),
)
def resolve_fingerprint(call: Call, args: Resolve) -> Candidates:
    """Search the source for an element by its text and classes, for a task with no exact line."""
    return search(call.project.root, source_files(call.project), args, args.limit)
