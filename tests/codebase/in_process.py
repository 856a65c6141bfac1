from annotask_jupyter.codebase.facts.reading import read_facts
from annotask_jupyter.codebase.index.view import Code


def read_in_process(root, files):
    """The `Code` of some files, without the wait for the index's workers."""
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
    facts = {path: read_facts(str(root / path), path) for path in sorted(files)}
    return Code(root, root, frozenset(files), facts)
