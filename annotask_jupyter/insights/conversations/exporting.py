"""A conversation as Markdown or as a notebook. HTML in it stays text, and no image loads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.insights.conversations.model import Conversation, ConversationTurn
from annotask_jupyter.insights.conversations.threads import PREFIX

_FENCE = re.compile(r"( {0,8})(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)")
_SPAN = r"(?<!`)(?P<ticks>`{1,3})(?!`)[^`]{1,500}(?P=ticks)(?!`)"
# Pandoc's rule tells a formula from two prices.
_FORMULA = r"(?P<formula>\$\$|\$(?!\s)[^$`]{1,500}(?<!\s)\$(?!\w))"
_LIVE = re.compile(r"<|!\[")
# What is not a `mark` is matched so that it is passed over.
_IN_MARKDOWN = re.compile(rf"\\.|{_SPAN}|{_FORMULA}|(?P<mark><|!\[|\$)")
_IN_TYPED_TEXT = re.compile(rf"{_SPAN}|(?P<mark><|!\[|[$*#~&\\]|(?<![^\W_])_|_(?![^\W_]))")
_ESCAPES = {"<": "&lt;", "![": "!\\[", "&": "&amp;", "\\": "&#92;"}
_INDENT = re.compile("^ +")
_PUNCTUATION = re.compile(r"[\\`*_\[\]<>&$#!|~]")
# Markdown takes one backslash, and MathJax the other.
_NOTEBOOK_DOLLAR = r"\\$"
_PYTHON = ("python", "python3", "py", "ipython")


@dataclass
class _Passage:
    lines: list[str] = field(default_factory=list)
    opening: re.Match[str] | None = None
    """Its fence, if it is code."""
    is_typed: bool = False
    """What is typed in a terminal is not Markdown, but for its code."""

    def markdown(self, dollar: str = r"\$") -> str:
        if not self.opening:
            paragraphs = "\n".join(self.lines).strip("\n").split("\n\n")
            return "\n\n".join(_prose(one.split("\n"), self.is_typed, dollar) for one in paragraphs)
        # At the margin, and longer than any inside it, a fence means the same to every renderer.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", "\n".join(self.lines)))])
        return "\n".join([fence + re.sub(r"[^\w+#-]", "", self.opening[3]), *self.lines, fence])


def _prose(lines: list[str], is_typed: bool, dollar: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        if mark := found["mark"]:
            return dollar if mark == "$" else _ESCAPES.get(mark, f"\\{mark}")
        # In a table, which takes two lines, a bar ends a span of code.
        may_be_live = len(lines) > 1 and "|" in found[0] if found["ticks"] else found[0].startswith("$")
        return _LIVE.sub(lambda live: _ESCAPES[live[0]], found[0]) if may_be_live else found[0]

    if not is_typed:
        return "\n".join(_IN_MARKDOWN.sub(escaped, line) for line in lines)
    literal = (_IN_TYPED_TEXT.sub(escaped, line) for line in lines)
    return "  \n".join(_INDENT.sub(lambda spaces: "&nbsp;" * len(spaces[0]), line) for line in literal)


def _passages(text: str, is_typed: bool) -> Iterator[_Passage]:
    passage = _Passage(is_typed=is_typed)
    for line in text.split("\n"):
        fence, opening = _FENCE.match(line), passage.opening
        if fence and (not opening or (fence[2].startswith(opening[2]) and not fence[3])):
            yield passage
            passage = _Passage(opening=None if opening else fence, is_typed=is_typed)
        else:
            passage.lines.append(line.removeprefix(opening[1]) if opening else line)
    yield passage


def _title(conversation: Conversation) -> str:
    title = " ".join((conversation.title or conversation.sessionId).split())
    return "# " + _PUNCTUATION.sub(lambda found: f"&#{ord(found[0])};", title)


def _parts(conversation: Conversation, turn: ConversationTurn) -> Iterator[_Passage]:
    yield _Passage([f"## {turn.role.capitalize()}"])
    is_typed = turn.role == "user" and not conversation.sessionId.startswith(PREFIX)
    yield from (one for one in _passages(turn.content, is_typed) if "".join(one.lines).strip())


def as_markdown(conversation: Conversation) -> str:
    parts = (part.markdown() for turn in conversation.turns for part in _parts(conversation, turn))
    return "\n\n".join([_title(conversation), *parts]) + "\n"


def as_notebook(conversation: Conversation) -> Json:
    """A cell for each turn, and for each block of Python in it."""
    import nbformat

    sources: list[tuple[bool, str, Json]] = [(False, _title(conversation), {})]
    for turn in conversation.turns:
        about, goes_on = {"annotask": turn.model_dump(include={"turnId", "role", "startedAt"})}, False
        for part in _parts(conversation, turn):
            if is_code := bool(part.opening and part.opening[3].lower() in _PYTHON):
                sources.append((True, "\n".join(part.lines), about))
            else:
                start = f"{sources.pop()[1]}\n\n" if goes_on else ""
                sources.append((False, start + part.markdown(_NOTEBOOK_DOLLAR), about))
            goes_on = not is_code
    # nbformat's makers of cells check each one, at many times the cost of checking the notebook once.
    code: Json = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells = [
        {"id": f"cell-{number}", "cell_type": "markdown", "source": source, "metadata": about}
        | (code if is_code else {})
        for number, (is_code, source, about) in enumerate(sources)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "annotask": {"sessionId": conversation.sessionId}}
    notebook: Json = nbformat.v4.new_notebook(
        cells=nbformat.from_dict(cells), metadata=nbformat.from_dict(metadata)
    )
    return notebook
