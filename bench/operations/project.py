"""A project with every kind of record, in a scratch home folder. The counts here are the usual size."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from annotask_jupyter.insights.conversations.transcripts import Transcripts
from annotask_jupyter.workflows.session import Session
from bench import code_intel, conversations, deck, heatmap, limits, prompts, servers, stalls, usage
from bench.notebook_text import notebook_text
from bench.servers import Server, serving, task_id
from bench.worktrees import git

APP, NOTEBOOK, SMALL_NOTEBOOK = "src/part0/View0.tsx", "analysis.ipynb", "small.ipynb"
TALKED_OF = task_id(1)
_CLAUDE = r"""case "$1" in --version) exec echo 2.1.0;; auth) exec echo '{"loggedIn": true}';; esac
printf '\033[?2004h'
exec sleep 600"""
_PROGRAMS = {"claude": _CLAUDE, "gh": "exit 1"}
_VIEW = """import { Button } from 'acme-ui';
import { useItems# } from './useItems#';
export function View#() {
  const items = useItems#();
  return <Button className="wide view#" label={items.length}>Show list #</Button>;
}
"""
_HOOK = "export function useItems#() {\n  return fetch('/api/items#').then(parse);\n}\n"
_BUTTON = "export declare function Button(props: { label: string }): JSX.Element;\n"


@dataclass
class Filled:
    server: Server
    session: Session
    scale: int


def _files(scale: int) -> Iterator[tuple[str, str]]:
    for number in range(100 * scale):
        for name, text in (("View#.tsx", _VIEW), ("useItems#.ts", _HOOK)):
            yield f"src/part{number % 40}/{name}".replace("#", str(number)), text.replace("#", str(number))
    yield "package.json", json.dumps({"name": "shop", "dependencies": {"react": "19", "acme-ui": "1"}})
    library = {"name": "acme-ui", "version": "1", "types": "index.d.ts", "peerDependencies": {"react": "19"}}
    yield "node_modules/acme-ui/package.json", json.dumps(library)
    yield "node_modules/acme-ui/index.d.ts", _BUTTON
    yield ".gitignore", "node_modules\n.annotask\n"
    answer = {"get": {"responses": {"200": {"description": "All of them"}}}}
    paths = {f"/api/items{number}": answer for number in range(100 * scale)}
    yield "openapi.json", json.dumps({"openapi": "3.1.0", "info": {"title": "Shop"}, "paths": paths})
    colours = "".join(f"  --color-{number}: #{number:06};\n" for number in range(30 * scale))
    yield "src/app.css", f":root {{\n{colours}}}\n"
    yield "page.html", "<header>\n"
    yield NOTEBOOK, notebook_text(50 * scale, 30_000, 0, 1)
    yield SMALL_NOTEBOOK, notebook_text(1, 10, 0, 1)
    yield ".claude/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies up\n---\n"
    said = (
        {"id": f"m{n}", "ts": n, "role": "assistant", "content": "word " * 80} for n in range(100 * scale)
    )
    yield f".annotask/conversations/{TALKED_OF}.jsonl", "".join(f"{json.dumps(one)}\n" for one in said)


def add_conversations(site: Filled) -> None:
    conversations.seed(site.session.project.service(Transcripts), 10 * site.scale, 100)


def _fill(home: Path, root: Path, scale: int) -> None:
    root.mkdir()
    servers.seed(root, 200 * scale)
    for name, text in _files(scale):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    code_intel.seed(root / ".annotask", 10_000 * scale, 200 * scale)
    usage.seed(root, 10_000 * scale)
    prompts.seed(root, 100 * scale)
    deck.seed(root, 5 * scale, 50)
    heatmap.write_logs(home, 5_000_000 * scale)
    limits.write_logs(home / ".codex", 100 * scale)
    (home / ".gitconfig").write_text("[user]\nname = bench\nemail = bench@example.invalid\n")
    git(home, "init", "--bare", "origin.git")
    git(root, "init", "-b", "main")
    history = "".join(limits.history(2000 * scale)).encode()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=history, check=True)
    for command in ("add -A", "commit -m Shop", f"remote add origin {home}/origin.git"):
        git(root, *command.split())
    (home / "origin.git/objects/info/alternates").write_text(f"{root}/.git/objects\n")
    git(root, "push", "-u", "origin", "main")


@contextmanager
def filled_server(scale: int) -> Iterator[Filled]:
    """It has none of the user's logins. Its agent is a script that only waits, and its `gh` always fails."""
    with TemporaryDirectory() as folder:
        home, root = Path(folder), Path(folder, "shop")
        (home / "bin").mkdir()
        for name, script in _PROGRAMS.items():
            (home / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
            (home / "bin" / name).chmod(0o755)
        variables = {
            "HOME": folder,
            "PATH": os.pathsep.join([f"{folder}/bin", os.path.dirname(sys.executable), os.defpath]),
            "PYTHONPATH": str(Path(stalls.__file__).parents[1]),
        }
        with patch.dict(os.environ, variables, clear=True):
            _fill(home, root, scale)
            with serving(root, flags=[stalls.FLAG]) as server, closing(Session(root)) as session:
                add_conversations(site := Filled(server, session, scale))
                yield site
