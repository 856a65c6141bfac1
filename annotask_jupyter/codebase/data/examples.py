"""Real uses of a data source."""

from collections import Counter

from annotask_jupyter.codebase import excerpts, hints
from annotask_jupyter.codebase.data import catalog
from annotask_jupyter.codebase.data.model import Use
from annotask_jupyter.codebase.data.queries import GetExamples
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.core.jsonio import Json

_SNIPPET_LINES = 5


def _spread(uses: list[Use]) -> list[Use]:
    """One of each file before a second of any."""
    seen = Counter[str]()
    turns = []
    for use in dict.fromkeys(uses):
        seen[use.file] += 1
        turns.append((seen[use.file], use))
    return [use for _, use in sorted(turns, key=lambda turn: turn[0])]


def _example(code: Code, use: Use) -> Json:
    snippet = excerpts.around(code, use.file, use.cell, use.line, _SNIPPET_LINES)[0]
    return {key: value for key, value in use._asdict().items() if value is not None} | {"snippet": snippet}


def _missing(code: Code, args: GetExamples) -> str:
    if catalog.find(code, args.name):
        return "No data source of that name has this kind or file."
    names = [one["name"] for one in catalog.entries(code)]
    names += [name for name, _, _ in code.table(catalog.all_library_uses)]
    hint = hints.for_unknown(args.name, names, "annotask_get_data_sources")
    return f"There is no data source {args.name}. {hint}"


def examples(code: Code, args: GetExamples) -> Json:
    entries = catalog.find(code, args.name, args.kind, args.file)
    kinds, uses = (
        [one["kind"] for one in entries],
        [use for one in entries for use in catalog.uses(code, one)],
    )
    if not entries:
        for name, kind, use in code.table(catalog.all_library_uses):
            if args.name in (name, name.partition(".")[0]) and args.kind in (None, kind):
                kinds.append(kind)
                uses.append(use)
    paths = Counter(path for _, path in dict.fromkeys((use.file, use.import_path) for use in uses) if path)
    shown = _spread(uses)
    return {
        "name": args.name,
        **({"kind": kinds[0]} if kinds else {}),
        "total_found": len(uses),
        "examples": [_example(code, use) for use in shown[: args.limit]],
        "import_paths": [{"path": path, "count": count} for path, count in paths.most_common(20)],
        "truncated": len(shown) > args.limit,
    } | ({} if uses else {"hint": "Nothing uses it yet." if entries else _missing(code, args)})
