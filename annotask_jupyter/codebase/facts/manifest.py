"""What a package's own configuration says: its name, dependencies, members, aliases and MFE id."""

import json
import re
from typing import Any

from annotask_jupyter.codebase.facts import bundlers
from annotask_jupyter.codebase.facts.source import Source, Unusable
from annotask_jupyter.core import jsonc

_MFE = re.compile(r"""(?:\bmfe\s*:\s*["'`]|\bANNOTASK_MFE=["']?|--mfe[= ]["']?)([\w@./-]+)""")
_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*([<>=!~][^;#\s]*)?")
_ENTRY_CONDITIONS = ("source", "development", "types", "import", "default")


def extract(source: Source) -> dict[str, Any]:
    name, text = source.path.rpartition("/")[2].lower(), source.data.decode(errors="replace")
    try:
        if name == "package.json":
            return _package(json.loads(text))
        if name == "lerna.json":
            return {"members": _texts(json.loads(text).get("packages"))}
        if name == "pnpm-workspace.yaml":
            return _pnpm(text)
        if name == "pyproject.toml":
            return _pyproject(text)
        if name == "requirements.txt":
            return {"dependencies": _requirements(text.splitlines())}
        if name.endswith(".json"):
            return _typescript(text)
    except (ValueError, AttributeError, TypeError) as error:
        raise Unusable(f"cannot be parsed: {error}") from None
    found = {"mfe": (mfe := _MFE.search(text)) and mfe[1], "aliases": dict(bundlers.aliases(source))}
    return {key: value for key, value in found.items() if value}


def _texts(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _target(export: object) -> list[str]:
    if isinstance(export, dict):
        return [path for condition in _ENTRY_CONDITIONS for path in _target(export.get(condition))]
    return [export] if isinstance(export, str) else []


def _package(package: dict[str, Any]) -> dict[str, Any]:
    members, exports = package.get("workspaces"), package.get("exports")
    if not isinstance(exports, dict) or not any(key.startswith(".") for key in exports):
        exports = {".": exports}
    entries = {key: _target(export) for key, export in exports.items()}
    entries["."] = entries.get(".", []) + _texts([package.get(key) for key in ("source", "module", "main")])
    groups = ("peerDependencies", "devDependencies", "dependencies")
    mfe = _MFE.search(" ".join(map(str, (package.get("scripts") or {}).values())))
    return {
        "name": str(package.get("name") or ""),
        "version": str(package.get("version") or ""),
        "dependencies": {
            name: str(wanted) for key in groups for name, wanted in (package.get(key) or {}).items()
        },
        "members": _texts(members.get("packages") if isinstance(members, dict) else members),
        "entries": entries,
        "aliases": {key: _target(target) for key, target in (package.get("imports") or {}).items()},
        "mfe": mfe and mfe[1],
    }


def _pnpm(text: str) -> dict[str, Any]:
    import yaml

    try:
        return {"members": _texts((yaml.load(text, yaml.BaseLoader) or {}).get("packages"))}
    except yaml.YAMLError as error:
        raise ValueError(error) from None


def _requirements(lines: list[str]) -> dict[str, str]:
    found = filter(None, map(_REQUIREMENT.match, lines))
    return {one[1].lower().replace("_", "-"): one[2] or "" for one in found}


def _pyproject(text: str) -> dict[str, Any]:
    import tomllib

    document = tomllib.loads(text)
    project, workspace = (
        document.get("project", {}),
        document.get("tool", {}).get("uv", {}).get("workspace", {}),
    )
    return {
        "name": str(project.get("name") or ""),
        "version": str(project.get("version") or ""),
        "dependencies": _requirements(_texts(project.get("dependencies"))),
        "members": _texts(workspace.get("members")) + [f"!{one}" for one in _texts(workspace.get("exclude"))],
    }


def _typescript(text: str) -> dict[str, Any]:
    config = jsonc.parse_object(text)
    options, extends = config.get("compilerOptions") or {}, config.get("extends")
    return {
        "baseUrl": options.get("baseUrl"),
        "aliases": {key: _texts(targets) for key, targets in (options.get("paths") or {}).items()},
        "extends": _texts(extends if isinstance(extends, list) else [extends]),
    }
