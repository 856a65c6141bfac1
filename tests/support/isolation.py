"""Keeps the developer's own agents, and the accounts behind them, out of the tests' reach."""

import os
from pathlib import Path

# gh can find a login in the system's keyring, whatever HOME is.
AGENT_PROGRAMS = ("claude", "codex", "opencode", "copilot", "gh")
DEVELOPERS_VARIABLES = (
    *("JUPYTER", "ANNOTASK_", "GIT_", "XDG_"),
    *("ANTHROPIC_", "OPENAI_", "OPENROUTER_", "PAPERCLIP_"),
    *("CLAUDE", "CODEX_", "OPENCODE", "COPILOT_", "GH_", "GITHUB_TOKEN"),
)


def path_without_agents(scratch):
    """PATH, where each folder that holds an agent is replaced by links to its other programs."""
    folders = []
    for number, folder in enumerate(map(Path, os.get_exec_path())):
        if any(os.path.lexists(folder / name) for name in AGENT_PROGRAMS):
            others = [program for program in folder.iterdir() if program.name not in AGENT_PROGRAMS]
            folder = scratch / str(number)
            folder.mkdir()
            for program in others:
                (folder / program.name).symlink_to(program.absolute())
        folders.append(str(folder))
    return os.pathsep.join(folders)
