"""A component in the catalog, and a library of them."""

from collections import Counter
from dataclasses import dataclass, field

from annotask_jupyter.codebase.components.definitions import Defined, folded
from annotask_jupyter.codebase.components.model import Component, Use, category_of
from annotask_jupyter.codebase.facts.kinds import SCRIPTS
from annotask_jupyter.core.jsonio import Json


@dataclass(eq=False, slots=True)
class Entry:
    """What it takes to find a component. The rest is worked out only for those that are shown."""

    name: str
    library: str
    file: str | None
    """Where the project defines it."""
    known: Component | None = None
    defined: Defined | None = None
    uses: list[Use] = field(default_factory=list)
    is_listed: bool = True
    is_unsure: bool = False

    @property
    def aliases(self) -> set[str]:
        """The other names that it goes by."""
        defined = self.defined or {}
        tags = self.known["tags"] if self.known else [defined["name"], defined.get("tag", self.name)]
        return {*tags, *(use.tag for use in self.uses)} - {self.name}

    @property
    def folded_names(self) -> set[str]:
        if not self.uses and self.defined and "tag" not in self.defined:
            return {folded(self.name)}
        return {folded(name) for name in (self.name, *self.aliases)}

    @property
    def module(self) -> str:
        """Of one of the project's own: the alias or package that most of its users write, else its path."""
        written = Counter(use.module for use in self.uses if use.module and not use.module.startswith("."))
        if written:
            return written.most_common(1)[0][0]
        path = (
            (self.file or "").rpartition(".")[0] if (self.file or "").endswith(SCRIPTS) else self.file or ""
        )
        return path if path.startswith("../") else f"./{path}"

    @property
    def is_rendered(self) -> bool:
        return any(use.attributes >= 0 for use in self.uses)

    @property
    def category(self) -> str | None:
        return self.known["category"] if self.known else category_of(self.name)

    @property
    def description(self) -> str | None:
        return (self.known or self.defined or {}).get("description")


@dataclass
class Shelf:
    version: str
    own: bool
    entries: list[Entry] = field(default_factory=list)
    icons: list[Component] = field(default_factory=list)
    """Those that the project does not import. There are thousands, so they show only when asked for."""
    problem: str | None = None

    def head(self, name: str) -> Json:
        problem = {"problem": self.problem} if self.problem else {}
        return {"name": name, "version": self.version, "own": self.own} | problem

    def icons_like(self, library: str, word: str) -> list[Entry]:
        return [Entry(one["name"], library, None, one) for one in self.icons if word in one["name"].lower()]
