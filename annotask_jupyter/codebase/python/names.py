"""Follows Python's names across files."""

import posixpath
from typing import TYPE_CHECKING, Any, NamedTuple

from annotask_jupyter.codebase.index.view import Code

if TYPE_CHECKING:
    from annotask_jupyter.codebase.facts.python import Python

_MAX_STEPS, _MAX_PARTS = 12, 200
_SETTINGS = "django.conf.settings."


class Symbol(NamedTuple):
    file: str
    name: str
    """Dotted, within the file. Empty for the module itself."""


def nearest(file: str, candidates: list[str]) -> str:
    return max(candidates, key=lambda one: (len(posixpath.commonpath([f"/{file}", f"/{one}"])), -len(one)))


class Names:
    """Get it with `code.table(Names)`."""

    def __init__(self, code: Code) -> None:
        self.facts: dict[str, Python] = code.of("python")
        self._code = code
        self._by_last_name: dict[str, list[str]] = {}
        for path in self.facts:
            if path.endswith(".py"):
                last = posixpath.basename(path[:-3].removesuffix("/__init__"))
                self._by_last_name.setdefault(last, []).append(path)
        self.settings = [path for path in self.facts if "settings" in path]
        self._modules: dict[tuple[str, str], str | None] = {}

    def module(self, file: str, name: str) -> str | None:
        key = posixpath.dirname(file), name
        if key not in self._modules:
            self._modules[key] = self._find_module(file, name)
        return self._modules[key]

    def _find_module(self, file: str, name: str) -> str | None:
        folder, bare = posixpath.dirname(file), name.lstrip(".")
        stem = bare.replace(".", "/")
        if dots := len(name) - len(bare):
            stem = self._code.join(folder, "../" * (dots - 1) + stem)
            paths = (f"{stem}.py", posixpath.normpath(f"{stem}/__init__.py"))
            return next((path for path in paths if path in self.facts), None)
        found = []
        for path in self._by_last_name.get(bare.rpartition(".")[2], ()):
            whole = f"/{path[:-3].removesuffix('/__init__')}"
            top = whole.removesuffix(f"/{stem}")
            # A package's folder is on the import path only for a script that is run in it.
            if top != whole and (top[1:] in ("", folder) or f"{top[1:]}/__init__.py" not in self._code.paths):
                found.append(path)
        return nearest(file, found) if found else None

    def imported(self, file: str, name: str, steps: int = _MAX_STEPS) -> Symbol | None:
        """What a dotted name, as an import would spell it, stands for."""
        if name.startswith(_SETTINGS):
            short = name.removeprefix(_SETTINGS)
            holders = [path for path in self.settings if short in self.facts[path]["values"]]
            return Symbol(nearest(file, holders), short) if holders else None
        dots = name[: len(name) - len(name.lstrip("."))]
        parts, itself = name.lstrip(".").split("."), None
        for cut in range(len(parts), -1 if dots else 0, -1):
            if path := self.module(file, dots + ".".join(parts[:cut])):
                if cut < len(parts):
                    return self.find(path, ".".join(parts[cut:]), steps=steps - 1) or itself
                # Its package may give the module's name to something in it.
                itself = Symbol(path, "")
        return itself

    def find(self, file: str, name: str, scope: str = "", steps: int = _MAX_STEPS) -> Symbol | None:
        """Where a name that a file uses is defined."""
        if steps <= 0 or not name or not (facts := self.facts.get(file)):
            return None
        head, dot, rest = name.partition(".")
        if head == "self" and "." in scope:
            return self.member(Symbol(file, scope.rpartition(".")[0]), rest, steps - 1)
        while (
            scope and f"{scope}.{head}" not in facts["values"] and f"{scope}.{head}" not in facts["defined"]
        ):
            scope = scope.rpartition(".")[0]
        own = f"{scope}.{head}".lstrip(".")
        value = facts["values"].get(own)
        if isinstance(value, tuple) and value[0] == "name" and value[1] != head:
            return self.find(file, value[1] + dot + rest, scope, steps - 1)
        if own in facts["defined"] or value is not None:
            return self.member(Symbol(file, own), rest, steps - 1) if rest else Symbol(file, own)
        if head in facts["imports"]:
            return self.imported(file, facts["imports"][head] + dot + rest, steps)
        starred = (self.module(file, star) for star in facts["stars"])
        return next(filter(None, (self.find(path, name, steps=steps // 2) for path in starred if path)), None)

    def member(self, owner: Symbol, name: str, steps: int = _MAX_STEPS) -> Symbol | None:
        """Of a class or an instance, inherited or not."""
        facts, full = self.facts[owner.file], f"{owner.name}.{name}"
        if full in facts["defined"] or full in facts["values"]:
            return Symbol(owner.file, full)
        bases = (facts["defined"][owner.name][3] or []) if owner.name in facts["defined"] else []
        if call := self.call(owner):
            bases = [call[1]]
        parents = (self.find(owner.file, base, steps=steps) for base in bases)
        return next(filter(None, (self.member(one, name, steps - 2) for one in parents if one)), None)

    def ancestors(self, owner: Symbol, steps: int = _MAX_STEPS // 2) -> set[str]:
        """The last names of a class's bases, and of theirs."""
        defined = self.facts[owner.file]["defined"].get(owner.name)
        bases = (defined[3] or []) if defined and steps else []
        parents = filter(None, (self.find(owner.file, base) for base in bases))
        own = {base.rpartition(".")[2] for base in bases}
        return own.union(*(self.ancestors(parent, steps - 1) for parent in parents))

    def value(self, symbol: Symbol | None) -> Any:
        return self.facts[symbol.file]["values"].get(symbol.name) if symbol else None

    def call(self, symbol: Symbol) -> Any:
        """The call that made it, if one did."""
        value = self.value(symbol)
        return value if isinstance(value, tuple) and value[0] == "call" else None

    def full_name(self, file: str, name: str) -> str:
        head, dot, rest = name.partition(".")
        return self.facts[file]["imports"].get(head, head) + dot + rest

    def text(self, file: str, value: Any) -> list[str | tuple[str]]:
        """An expression's pieces. One that is only known when it runs is a tuple with its name."""
        pieces: list[str | tuple[str]] = []
        pending = [(file, value)]
        for _ in range(_MAX_PARTS):
            if not pending:
                return pieces
            file, value = pending.pop()
            if isinstance(value, str):
                pieces.append(value)
            elif value and value[0] == "join":
                pending += ((file, part) for part in reversed(value[1]))
            elif value and value[0] == "name":
                symbol = None if "bound" in value[2:] else self.find(file, value[1])
                known = self.value(symbol)
                if symbol and (isinstance(known, str) or (known and known[0] == "join")):
                    pending.append((symbol.file, known))
                else:
                    pieces.append((value[1].rpartition(".")[2],))
            else:
                pieces.append(("",))
        return [("",)]

    def spelled(self, file: str, value: Any) -> str:
        return "".join(one if isinstance(one, str) else f"{{{one[0]}}}" for one in self.text(file, value))
