"""Ties each tag in the project's JavaScript to the component that it stands for."""

import re
from functools import cache
from typing import Any

from annotask_jupyter.codebase.components.definitions import Definitions, folded
from annotask_jupyter.codebase.components.model import Use
from annotask_jupyter.codebase.index.view import Code
from annotask_jupyter.codebase.modules import Modules, Origin
from annotask_jupyter.codebase.resolving import package_name

Target = tuple[str, str | None, str | None, str | None]
"""The first four fields of a `Use`."""

_PACKAGE = re.compile(r"(?:@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*")
_NUXT_GLOBALS = "#components"
_VUE_OWN = {"transition", "transitiongroup", "teleport", "keepalive", "suspense"}


@cache
def _library_of(module: str) -> str | None:
    if module.startswith(("~icons/", "virtual:icons/")):
        return module.rpartition("/")[0]
    return name if _PACKAGE.fullmatch(name := package_name(module)) else None


def _pascal(tag: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in tag.split("-"))


def _shared_folders(one: str, other: str) -> int:
    pairs = enumerate(zip(one.split("/"), other.split("/"), strict=False))
    return next((depth for depth, (mine, theirs) in pairs if mine != theirs), -1)


class _Linker:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._modules, self._definitions = code.table(Modules), code.table(Definitions)

    def uses_in(self, file: str) -> list[Use]:
        facts = self._code.facts[file]
        tags, imported = facts["tags"], facts.get("imports", {}).get("names", {})
        targets: dict[str, Target | None] = {}
        uses = []
        for tag, line, end_line, attributes in tags["tags"]:
            if tag not in targets:
                targets[tag] = self._target(file, tag, imported, tags)
            if target := targets[tag]:
                uses.append(Use(*target, file, line, end_line, tag, attributes))
        return uses

    def _target(self, file: str, tag: str, imported: dict[str, Any], tags: dict[str, Any]) -> Target | None:
        root, _, part = tag.partition(".")
        is_vue = file.endswith(".vue")
        if is_vue and root not in imported:
            root = _pascal(root)
        if (source := imported.get(root) or tags["lazy"].get(root)) and source[0] != _NUXT_GLOBALS:
            module, name = source
            origin = self._modules.follow(self._modules.resolve(file, module), name, module)
            return (*self._imported(origin, root, part), module)
        if root == "Component" and is_vue:
            return None
        if defined := self._definitions.local(file, tag):
            return defined["name"], None, file, None
        registered = self._definitions.registered if is_vue or "-" in tag else {}
        if "-" in tag and tag in registered:
            return self._nearest(file, registered[tag])
        if not is_vue and "-" not in tag and not part and tag[0].islower():
            return None
        if not is_vue:
            return tag, None, None if "-" in tag else file, None
        if part or root in tags["bound"]:
            return tag if part else root, None, file, None
        if (key := folded(tag)) in _VUE_OWN:
            return root, "vue", None, None
        if found := registered.get(key) or registered.get(key.removeprefix("lazy")):
            return self._nearest(file, found)
        return (root, None, None, None) if "-" in tag or tag[0].isupper() else None

    def _imported(self, origin: Origin, local: str, part: str) -> tuple[str, str | None, str | None]:
        file, name, module = origin
        if name == "*" and part:
            local, _, part = part.partition(".")
            file, name, module = self._modules.follow(file, local, module)
        if file and (defined := self._definitions.exported(file, name, part)):
            return defined["name"], None, file
        name = local if name in ("default", "*") else name
        return f"{name}.{part}" if part else name, None if file else _library_of(module), file

    def _nearest(self, file: str, found: list[tuple[str, dict[str, Any]]]) -> Target:
        path, defined = max(found, key=lambda one: _shared_folders(one[0], file))
        return defined["name"], None, path, None


def _offered(facts: dict[str, Any]) -> object:
    """All of a file's facts that the tags of other files can depend on."""
    imports, components = facts.get("imports", {}), facts.get("components", {})
    defined = components.get("defined", {}).items()
    return (
        [imports.get(key) or None for key in ("passed_on", "all_of", "own")],
        [(key, one["name"], one["framework"], one.get("tag")) for key, one in defined],
        components.get("exports"),
        facts.get("manifest"),
    )


def uses_by_file(
    code: Code, earlier: tuple[Code, dict[str, list[Use]]] | None = None
) -> dict[str, list[Use]]:
    """After an edit that changes nothing for other files, theirs are taken from `earlier`."""
    kept: dict[str, list[Use]] = {}
    if earlier and earlier[0].paths == code.paths:
        old, new = earlier[0].facts, code.facts
        changed = {path for path in old.keys() | new.keys() if old.get(path) is not new.get(path)}
        if all(_offered(old.get(path, {})) == _offered(new.get(path, {})) for path in changed):
            kept = {path: uses for path, uses in earlier[1].items() if path not in changed}
    linker = _Linker(code)
    return {file: kept[file] if file in kept else linker.uses_in(file) for file in code.of("tags")}
