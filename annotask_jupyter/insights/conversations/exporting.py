"""A conversation as Markdown or as a notebook. HTML in it stays text, and no image loads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.insights.conversations.model import Conversation, ConversationTurn

_FENCE = re.compile(r"( {0,8})(`{3,}(?=[^`]*$)|~{3,})\s*(\S*)")
# An escaped character and a span of code are matched so that they are passed over.
_LIVE = re.compile(r"\\.|(?<!`)(`{1,3})(?!`)[^`|]{1,500}\1(?!`)|(<|!\[)")
_PUNCTUATION = re.compile(r"[\\`*_\[\]<>&$#!|~]")
_PYTHON = ("python", "python3", "py", "ipython")


@dataclass
class _Passage:
    lines: list[str] = field(default_factory=list)
    opening: re.Match[str] | None = None
    """Its fence, if it is code."""

    def markdown(self) -> str:
        if not self.opening:
            return "\n".join(_LIVE.sub(_escaped, line) for line in self.lines).strip("\n")
        # At the margin, and longer than any inside it, a fence means the same to every renderer.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", "\n".join(self.lines)))])
        return "\n".join([fence + re.sub(r"[^\w+#-]", "", self.opening[3]), *self.lines, fence])


def _escaped(found: re.Match[str]) -> str:
    return {"<": "&lt;", "![": "!\\["}.get(found[2], found[0])


def _passages(text: str) -> Iterator[_Passage]:
    passage = _Passage()
    for line in text.split("\n"):
        fence, opening = _FENCE.match(line), passage.opening
        if fence and (not opening or (fence[2].startswith(opening[2]) and not fence[3])):
            yield passage
            passage = _Passage(opening=None if opening else fence)
        else:
            passage.lines.append(line.removeprefix(opening[1]) if opening else line)
    yield passage


def _title(conversation: Conversation) -> str:
    title = " ".join((conversation.title or conversation.sessionId).split())
    return "# " + _PUNCTUATION.sub(lambda found: f"&#{ord(found[0])};", title)


def _parts(turn: ConversationTurn) -> Iterator[_Passage]:
    yield _Passage([f"## {turn.role.capitalize()}"])
    yield from (one for one in _passages(turn.content) if "".join(one.lines).strip())


def as_markdown(conversation: Conversation) -> str:
    parts = (part.markdown() for turn in conversation.turns for part in _parts(turn))
    return "\n\n".join([_title(conversation), *parts]) + "\n"


def as_notebook(conversation: Conversation) -> Json:
    """A cell for each turn, and for each block of Python in it."""
    import nbformat

    sources: list[tuple[bool, str, Json]] = [(False, _title(conversation), {})]
    for turn in conversation.turns:
        about, goes_on = {"annotask": turn.model_dump(include={"turnId", "role", "startedAt"})}, False
        for part in _parts(turn):
            if is_code := bool(part.opening and part.opening[3].lower() in _PYTHON):
                sources.append((True, "\n".join(part.lines), about))
            else:
                start = f"{sources.pop()[1]}\n\n" if goes_on else ""
                sources.append((False, start + part.markdown(), about))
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
