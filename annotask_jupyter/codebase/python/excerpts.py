"""The text of a module, a cell or a template, as an answer may show it."""

from annotask_jupyter.codebase.index.view import Code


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
    return [without_passwords(line.removesuffix("\r")) for line in text.split("\n")]
