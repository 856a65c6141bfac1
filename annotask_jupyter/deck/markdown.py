"""Which lines of a Markdown file are prose. They are kept as saved, so that an edit can leave the rest."""

import re
from collections import deque
from collections.abc import Iterator

from annotask_jupyter.core.colours import without_colours

BOM = "\ufeff"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_FENCE = re.compile(r"([\s>]*+)((?:[-*+]|\d{1,9}[.)])[ \t]++)?(`{3,}+(?!.*`)|~{3,}+)(.*)")
_BULLET = re.compile(r"[\s>]*+(?:[-*+]|\d{1,9}[.)])\s")
_HEADING = re.compile(r"[ \t]*+(#{1,6})\s(.*)")


def indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t\xa0>"))].expandtabs(4))


def heading(line: str) -> tuple[int, str] | None:
    """Its level and its words."""
    if not (found := _HEADING.match(line)):
        return None
    words = found[2].strip()
    bare = words.rstrip("#")
    return len(found[1]), bare.strip() if bare[-1:].isspace() else words


class Document:
    def __init__(self, text: str) -> None:
        self._bom = BOM if text.startswith(BOM) else ""
        self.lines: list[str] = _LINE.findall(text.removeprefix(BOM))
        """With their ends."""
        first = self.lines[0] if self.lines else ""
        self.newline = first[len(first.rstrip("\r\n")) :] or "\n"
        self._closer = ""

    def text(self) -> str:
        return self._bom + "".join(self.lines)

    def append(self, lines: list[str]) -> None:
        """A fence or a comment that was left open is closed first, or it would swallow them."""
        deque(self.prose(), maxlen=0)
        if self.lines and not self.lines[-1].endswith(("\r", "\n")):
            self.lines[-1] += self.newline
        self.lines += [line + self.newline for line in ([self._closer] if self._closer else []) + lines]

    def after_front_matter(self) -> int:
        """A rule at the top looks the same, so the first line must be a key."""
        if len(self.lines) < 3 or self.lines[0].strip() != "---" or not re.match(r"[\w-]+:", self.lines[1]):
            return 0
        return next((at + 1 for at, line in enumerate(self.lines) if at and line.strip() == "---"), 0)

    def prose(self) -> Iterator[tuple[int, str]]:
        """The lines, by number, that are outside front matter, code fences and comments of several lines.

        A no-break space, which comes with pasted text, is read as a space. Colour codes are not read.
        """
        start = self.after_front_matter()
        fence, margin, item_indent, in_comment, lead = "", 0, None, False, ""
        for at, saved in enumerate(self.lines[start:], start):
            line = without_colours(saved) or "\n"
            if in_comment:
                in_comment = "-->" not in line
                continue
            if fence:
                bare = line.strip().lstrip("> \t")
                if bare.startswith(fence) and not bare.strip(fence[0]):
                    fence = ""
                    continue
                if not bare or indent(line) >= margin:
                    continue
                fence = ""  # it ends with the list item that holds it
            if _BULLET.match(line):
                item_indent = indent(line)
            elif line[0].strip():
                item_indent = None
            if ("```" in line or "~~~" in line) and (found := _FENCE.match(line)):
                fence, lead = found[3], found[1]
                is_in_item = item_indent is not None and (found[2] or indent(line) > item_indent)
                margin = (item_indent or 0) + 1 if is_in_item else 0
            elif line.lstrip().startswith("<!--") and "-->" not in line:
                in_comment = True
            else:
                yield at, line.replace("\xa0", " ")
        self._closer = "-->" if in_comment else lead + fence if fence and not margin else ""
