"""From a file on disk to all its facts."""

import os
from importlib import import_module
from typing import Any

from annotask_jupyter.codebase.facts.kinds import KINDS, SCHEMA_FILES, SCRIPTS
from annotask_jupyter.codebase.facts.lines import with_line_feeds
from annotask_jupyter.codebase.facts.source import Source, Unusable

Facts = dict[str, Any]
"""By kind. Under `problem` is why some or all of them are missing."""

_MIB = 1024 * 1024
MAX_CODE_BYTES, MAX_DATA_BYTES, MAX_NOTEBOOK_BYTES = _MIB, 16 * _MIB, 100 * _MIB
_MINIFIED_BYTES, _MINIFIED_LINE = 5000, 500


def _limit(path: str) -> int:
    if path.endswith(".ipynb"):
        return MAX_NOTEBOOK_BYTES
    return MAX_DATA_BYTES if path.endswith(SCHEMA_FILES) else MAX_CODE_BYTES


def _load(file: str, path: str) -> Source:
    limit = _limit(path.lower())
    with open(file, "rb", buffering=0) as opened:
        if os.fstat(opened.fileno()).st_size > limit:
            raise Unusable(f"larger than {limit // _MIB} MiB")
        data = opened.read()
    if b"\0" in data[:1000]:
        raise Unusable("binary, or not UTF-8")
    source = Source(path, data := with_line_feeds(data))
    is_dense = len(data) > _MINIFIED_BYTES and len(data) > _MINIFIED_LINE * (data.count(b"\n") + 1)
    if source.suffix in SCRIPTS and is_dense:
        raise Unusable("minified")
    return source


def read_facts(file: str, path: str) -> Facts:
    """`path` is the name that the index gives to `file`."""
    facts: Facts = {}
    try:
        source, name = _load(file, path), f"/{path.lower()}"
        facts = source.facts
        for kind, endings in KINDS.items():
            if name.endswith(endings) and (found := import_module(f"{__package__}.{kind}").extract(source)):
                facts[kind] = found
    except Unusable as reason:
        return {"problem": str(reason)}
    except OSError as error:
        return {"problem": f"cannot be read: {error.strerror}"}
    except RecursionError:
        return facts | {"problem": "nested too deeply"}
    except Exception as error:  # one odd file must not cost the others
        return facts | {"problem": f"could not be indexed: {error!r:.200}"}
    return facts | {"problem": source.problem} if source.problem else facts
