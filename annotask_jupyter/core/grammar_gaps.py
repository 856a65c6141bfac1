"""Valid TypeScript that tree-sitter's grammars reject."""

import re

_GAPS = re.compile(
    rb"""
      (?P<name>\bimport\((?:"[^"\n]*"|'[^'\n]*')\))       # as a type
    | (?<=\bexport\ )type(?=\ \*)
    | (?<=[\w)])<(?!/)(?:[^<>`]|=>|<[^<>`]*+>){1,2000}?>(?=`)     # the types of a tagged template
    """,
    re.VERBOSE,
)


def masked(source: bytes) -> bytes:
    """`source` with those parts blanked, and every position as it was."""
    return _GAPS.sub(lambda gap: re.sub(rb"[^\n]", b"_" if gap["name"] else b" ", gap[0]), source)
