"""Where each editor keeps its MCP servers, and what our entry there looks like."""

import stat
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from annotask_jupyter.cli import config_text
from annotask_jupyter.core import documents, jsonc
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json

ENTRY_NAME = "annotask"
KEY_VARIABLE = "ANNOTASK_TOKEN"


@dataclass(frozen=True)
class Editor:
    files: tuple[str, ...]
    """The first that exists is used, or else the first is made."""
    section: str
    stdio: Callable[[Path], Json]
    """The entry, given the project's root."""
    http: Callable[[str], Json]
    """The entry, given the endpoint. It names the key's variable, never the key."""

    def config_file(self, root: Path) -> Path:
        files = [root / Path(file).expanduser() for file in self.files]
        return next((file for file in files if file.exists()), files[0])

    def has_entry(self, root: Path) -> bool:
        file = self.config_file(root)
        config = _parse(file, _read(file))
        entry = config_text.lookup(config, self._place(config))
        # A config outside the project serves every project, and its entry names one of them.
        roots = (
            [arg for arg in entry.get("args", []) if str(arg).startswith("--root=")]
            if isinstance(entry, dict)
            else []
        )
        return entry is not None and roots in ([], [f"--root={root}"])

    def connect(self, root: Path, entry: Json, *, force: bool) -> Literal["written", "unchanged"]:
        """Put our entry into the config. Whatever else it holds stays, byte for byte."""
        file = self.config_file(root)
        try:
            text = _read(file)
            config = _parse(file, text)
            path = self._place(config)
            current = config_text.lookup(config, path)
            if isinstance(current, dict) and all(current.get(key) == value for key, value in entry.items()):
                return "unchanged"
            if current is not None and not force:
                message = f"{file} has another {ENTRY_NAME} entry, which was kept. Add --force to replace it."
                raise AnnotaskError("conflict", message)
            edit = config_text.set_toml if file.suffix == ".toml" else config_text.set_json
            edited = edit(text, path, entry)
            result = _parse(file, edited)
            is_intact = config_text.without(result, path) == config_text.without(config, path)
            if not is_intact or config_text.lookup(result, path) != entry:
                raise ValueError(f"its {self.section} section is in a form that we cannot safely edit")
        except (ValueError, RecursionError) as problem:
            raise documents.damaged(file, problem) from None
        mode = stat.S_IMODE(file.stat().st_mode) if file.exists() else None
        documents.write_bytes(file.resolve(), edited.encode(), mode)
        return "written"

    def _place(self, config: Json) -> tuple[str, ...]:
        # OpenCode 2 reads the older shape too, but keeps its own entries one level down.
        is_nested = self.section == "mcp" and config_text.lookup(config, ("mcp", "servers")) is not None
        return (self.section, "servers", ENTRY_NAME) if is_nested else (self.section, ENTRY_NAME)


def _parse(file: Path, text: str) -> Json:
    return (config_text.parse_toml if file.suffix == ".toml" else jsonc.parse_object)(text)


def _read(file: Path) -> str:
    return (documents.read_bytes(file) or b"").decode()


def _launch(*flags: str) -> Json:
    # An editor's PATH rarely has this environment. -P keeps the project's own modules from hiding ours.
    return {"command": sys.executable, "args": ["-P", "-m", "annotask_jupyter.cli", "mcp", *flags]}


def _bearer(reference: str) -> Json:
    return {"headers": {"Authorization": f"Bearer {reference.replace('NAME', KEY_VARIABLE)}"}}


_PORTABLE = Editor(
    (".mcp.json",),
    "mcpServers",
    lambda root: {"type": "stdio", **_launch()},
    lambda url: {"type": "http", "url": url, **_bearer("${NAME}")},
)
EDITORS = {
    "claude": _PORTABLE,
    "cursor": Editor(
        (".cursor/mcp.json",),
        "mcpServers",
        lambda root: {"type": "stdio", **_launch("--root=${workspaceFolder}")},
        lambda url: {"url": url, **_bearer("${env:NAME}")},
    ),
    "vscode": Editor(
        (".vscode/mcp.json",),
        "servers",
        lambda root: {"type": "stdio", **_launch("--root=${workspaceFolder}")},
        lambda url: {"type": "http", "url": url, **_bearer("${env:NAME}")},
    ),
    # Windsurf has one config for all projects, so the entry has to name this one.
    "windsurf": Editor(
        ("~/.codeium/windsurf/mcp_config.json",),
        "mcpServers",
        lambda root: _launch(f"--root={root}"),
        lambda url: {"serverUrl": url, **_bearer("${env:NAME}")},
    ),
    "codex": Editor(
        (".codex/config.toml",),
        "mcp_servers",
        lambda root: _launch(),
        lambda url: {"url": url, "bearer_token_env_var": KEY_VARIABLE},
    ),
    "opencode": Editor(
        ("opencode.json", "opencode.jsonc"),
        "mcp",
        lambda root: {"type": "local", "command": [sys.executable, *_launch()["args"]]},
        lambda url: {"type": "remote", "url": url, "oauth": False, **_bearer("{env:NAME}")},
    ),
    "copilot": _PORTABLE,
}
