"""`python -m bench [PART...]` prints one table of ratios, from one run."""

import os
import sys
import tempfile
from importlib import import_module

from bench.servers import built_peer

PARTS = (
    *("light", "tasks", "operations", "notebooks", "briefing", "runs", "threads", "usage", "code_index"),
    *("shell", "terminals", "worktrees", "isolation", "swarms", "deck", "prompts", "conversations"),
    *("heatmap", "limits", "code_intel", "proxy", "stamping", "dev_servers"),
)


def main(parts: list[str]) -> None:
    if unknown := set(parts) - set(PARTS):
        sys.exit(f"There is no part {min(unknown)}. The parts are: {', '.join(PARTS)}.")
    if not built_peer():
        print("ANNOTASK_PEER names no built copy of upstream Annotask, so most rows have no ratio.\n")
    print("| Work | Ours | Theirs | Ratio | Goal |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {f"JUPYTER_{name}_DIR": f"{scratch}/{name}" for name in ("DATA", "CONFIG", "RUNTIME")}
        for part in parts or PARTS:
            import_module(f"bench.{part}").run()


if __name__ == "__main__":
    main(sys.argv[1:])
