"""A guess at what stands in an agent's input box, made from the keys that the user has pressed."""

import re

from annotask_jupyter.terminals.scrollback import plain

ESCAPE, INTERRUPT = "\x1b", "\x03"
UNKNOWN = "\ufffc"
"""Stands for text that the CLI has put there itself, such as an earlier prompt."""
_KEPT = 2000
_RECALL = ("\x1b[A", "\x1bOA")
_PASTE = "\x1b[200~"


def after(draft: str, typed: str) -> str:
    if typed in _RECALL:
        return draft + UNKNOWN
    if typed == ESCAPE:
        return "" if draft.startswith("/") and draft.endswith("\n") else draft
    if typed.startswith(_PASTE):
        typed = typed.replace("\r", "\n")
    for piece in re.split(r"((?<!\x1b)\r|[\x03\x15\x7f])", typed[:_KEPT] + typed[_KEPT:][-1:]):
        if piece == "\r":
            # A backslash goes on to the next line, and a command may have opened a menu.
            draft = f"{draft}\n" if draft.startswith("/") or draft.endswith("\\") else ""
        elif piece in (INTERRUPT, "\x15"):
            draft = ""
        elif piece == "\x7f":
            draft = draft if draft.endswith(UNKNOWN) else draft[:-1]
        else:
            draft += plain(re.sub(r"\x1bO.", "", piece))
    return draft[:_KEPT]
