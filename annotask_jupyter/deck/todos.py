"""`todo.md`, read as people write it. An edit changes only its own line."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from textwrap import dedent
from typing import NamedTuple

from annotask_jupyter.core.colours import without_colours
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.deck import files, folders
from annotask_jupyter.deck.markdown import Document, heading, indent

EMPTY = "# Todo\n\n"
_ITEM = re.compile(r"[\s>]*+(?P<bullet>[-*+•]|\d{1,9}[.)])\s*+\[(?P<mark>[ xX\xa0]?)\]\s++(?P<text>.*\S)")


class Todo(NamedTuple):
    text: str
    done: bool
    line: int
    """From 0."""
    depth: int
    section: str
    key: str
    """It stands for the text together with the heading and the items above it, whatever their lines."""


def _digest(*parts: str) -> str:
    return hashlib.blake2b("\n".join(parts).encode(), digest_size=8).hexdigest()


class TodoFile:
    def __init__(self, text: str) -> None:
        self.document = Document(text)
        self.items = self._parse()

    def _parse(self) -> list[Todo]:
        items: list[Todo] = []
        parents: list[tuple[int, str]] = []
        seen: Counter[str] = Counter()
        section = section_key = ""
        for at, line in self.document.prose():
            if found := _ITEM.match(line):
                margin, text = indent(line), found["text"]
                while parents and parents[-1][0] >= margin:
                    parents.pop()
                place = _digest(parents[-1][1] if parents else section_key, text)
                seen[place] += 1
                key = f"{place}-{seen[place]}"
                items.append(Todo(text, found["mark"] in ("x", "X"), at, len(parents), section, key))
                parents.append((margin, key))
            elif line[0].strip():
                parents.clear()
                if title := heading(line):
                    section = title[1] if title[0] > 1 or items else ""
                    section_key = _digest(section)
        return items

    def at(self, index: int) -> Todo:
        if not 0 <= index < len(self.items):
            raise AnnotaskError("not_found", f"itemIndex: there is no todo {index} among {len(self.items)}")
        return self.items[index]

    def notes(self, todo: Todo) -> str:
        """What is indented under it."""
        margin = indent(self._part(todo).string)
        below = map(without_colours, self.document.lines[todo.line + 1 :])
        own = takewhile(lambda line: not line.strip() or indent(line) > margin, below)
        return dedent("\n".join(line.rstrip() for line in own)).strip("\n")

    def parents(self, index: int) -> list[Todo]:
        """The todos that it is nested in, outermost first."""
        nearest = {todo.depth: todo for todo in self.items[:index]}
        return [nearest[depth] for depth in range(self.at(index).depth)]

    def _part(self, todo: Todo) -> re.Match[str]:
        found = _ITEM.match(without_colours(self.document.lines[todo.line]))
        assert found
        return found

    def _replace(self, todo: Todo, part: str, text: str) -> None:
        found = self._part(todo)
        line, (start, end) = found.string, found.span(part)
        self.document.lines[todo.line] = line[:start] + text + line[end:]

    def tick(self, index: int, done: bool) -> None:
        if (todo := self.at(index)).done != done:
            self._replace(todo, "mark", "x" if done else " ")
            self.items[index] = todo._replace(done=done)

    def reword(self, index: int, text: str) -> None:
        self._replace(self.at(index), "text", text)
        self.items = self._parse()

    def delete(self, index: int) -> None:
        del self.document.lines[self.at(index).line]
        self.items = self._parse()

    def add(self, text: str) -> None:
        """At the end, with the kind of bullet that the list has there."""
        last = next((todo for todo in reversed(self.items) if not todo.depth), None)
        bullet = self._part(last)["bullet"] if last else "-"
        if bullet[0].isdigit():
            bullet = f"{(int(bullet[:-1]) + 1) % 10**9}{bullet[-1]}"
        self.document.append([f"{bullet} [ ] {text}"])
        self.items = self._parse()


def load(project: Project, tentacle_id: str) -> TodoFile:
    text = files.read(project, files.named(folders.locate(project, tentacle_id), files.TODO))
    if text is None:
        raise AnnotaskError("not_found", f"tentacle_id: {tentacle_id} has no {files.TODO}")
    return TodoFile(text)


def read(project: Project, tentacle_id: str) -> list[Todo]:
    """A todo's place in this list is its `itemIndex`."""
    return load(project, tentacle_id).items


@contextmanager
def editing(project: Project, tentacle_id: str) -> Iterator[TodoFile]:
    """A missing file is made by the first todo."""
    path = files.named(folders.writable(project, tentacle_id), files.TODO)
    with project.lock():
        before = files.read(project, path)
        yield (todos := TodoFile(EMPTY if before is None else before))
        if before is not None or todos.items:
            files.write(project, path, todos.document.text(), replacing=before)
