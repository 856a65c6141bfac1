"""The text of a module, a cell or a template, as an answer may show it."""

import re

from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.core.redaction import REDACTED

# The one secret that spans lines.
_PRIVATE_KEY = re.compile(r"-----BEGIN[ A-Z]{0,30}PRIVATE KEY-----.*?(?:-----END[ A-Z]*-----|\Z)", re.DOTALL)


def lines(code: Code, file: str, cell: int | None = None) -> list[str]:
    from annotask_jupyter.codebase.facts.python.passwords import without_passwords
    from annotask_jupyter.codebase.facts.source import Source, Unusable

    source = Source(file, code.read(file))
    try:
        text = (
            source.cells.get(cell or 0, "")
            if source.suffix == ".ipynb"
            else source.data.decode(errors="replace")
        )
    except Unusable:
        return []
    text = _PRIVATE_KEY.sub(lambda key: REDACTED + "\n" * key[0].count("\n"), text)
    return [without_passwords(line.removesuffix("\r")) for line in text.split("\n")]
