"""The user's own repository, with their settings, hooks and logins. Snapshots use `core/git.py` instead."""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from annotask_jupyter.core import unattended
from annotask_jupyter.core.errors import AnnotaskError

# Long enough for a hook that runs tests, or a first push.
SECONDS = 300


@dataclass(frozen=True)
class Git:
    folder: Path
    git_dir: Path | None = None
    """With it, a worktree that has lost its `.git` file cannot lead git to another repository."""
    env: Mapping[str, str] = field(default_factory=dict)

    def using(self, **env: str) -> "Git":
        return replace(self, env={**self.env, **env})

    def run(self, *args: str | Path, stdin: bytes = b"", seconds: float = SECONDS) -> unattended.Done:
        if not shutil.which("git"):
            raise AnnotaskError(
                "conflict", "Worktrees need the git program. Install it on the server's PATH."
            )
        place = [f"--git-dir={self.git_dir}", f"--work-tree={self.folder}"] if self.git_dir else []
        return unattended.run(["git", *place, *args], self.folder, stdin=stdin, env=self.env, seconds=seconds)

    def output(self, *args: str | Path, stdin: bytes = b"") -> bytes:
        done = self.run(*args, stdin=stdin)
        if done.code:
            command = args[2] if args[0] == "-c" else args[0]
            raise AnnotaskError("conflict", f"git {command} failed: {done.complaint}")
        return done.output

    def text(self, *args: str | Path, stdin: bytes = b"") -> str:
        return os.fsdecode(self.output(*args, stdin=stdin)).removesuffix("\n")

    def entries(self, *args: str | Path) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.output(*args)).split("\0")[:-1]

    def ask(self, *args: str | Path) -> str | None:
        """None where git has no answer."""
        done = self.run(*args)
        return None if done.code else done.text

    def add_all(self, *pathspecs: str) -> None:
        """Without `--sparse`, which is new in git 2.34, work outside a sparse checkout is left out."""
        is_sparse = self.ask("config", "--type=bool", "core.sparseCheckout") == "true"
        self.output("add", "--all", *(["--sparse"] if is_sparse else []), "--", ".", *pathspecs)

    def commit_of(self, name: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def branch(self) -> str | None:
        """None on a detached HEAD."""
        ref = self.ask("symbolic-ref", "--quiet", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    def remote(self) -> str | None:
        """`origin`, or else the only one."""
        remotes = self.text("remote").split()
        return "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else None

    def default_base(self, remote: str | None, cut_from: str | None) -> str | None:
        """The remote's default branch, or else `main`, or else the branch that a worktree was cut from."""
        prefix = f"refs/remotes/{remote}/"
        wanted = (f"{prefix}HEAD", f"{prefix}main", "refs/heads/main")
        found = self.text("for-each-ref", "--format=%(refname) %(symref)", *wanted)
        targets = dict(line.split(" ") for line in found.splitlines())
        if named := targets.get(wanted[0]):
            return named.removeprefix(prefix)
        return "main" if targets.keys() & wanted[1:] else cut_from
