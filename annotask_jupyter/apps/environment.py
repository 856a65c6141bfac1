"""The environment that an app starts in."""

import json
import os
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from annotask_jupyter.core import redirection
from annotask_jupyter.core.credentials import without_credentials
from annotask_jupyter.core.project import Project

HOOKS = Path(__file__).parent / "hooks"
_PORT_VARIABLES = ("PORT", "FLASK_RUN_PORT", "UVICORN_PORT", "STREAMLIT_SERVER_PORT", "GRADIO_SERVER_PORT")


def app_environment(base: Mapping[str, str], root: Path, folder: Path, mfe: str | None) -> dict[str, str]:
    """`base` without Jupyter's credentials, and with the hooks that stamp the sources under `root`."""
    # Node splits NODE_OPTIONS at spaces outside double quotes, and reads backslashes inside them.
    preload = str(HOOKS / "node/preload.cjs").replace("\\", "\\\\").replace('"', '\\"')
    # The stamper imports what this process would, whichever Python the app has.
    import_path = [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)]
    return {
        "PYTHONUNBUFFERED": "1",
        **without_credentials(base),
        "PWD": str(folder),
        "PYTHONPATH": os.pathsep.join(filter(None, (str(HOOKS), base.get("PYTHONPATH")))),
        # Last, because Yarn's own preload must run before a file of its packages can be read.
        "NODE_OPTIONS": f'{base.get("NODE_OPTIONS", "")} --require "{preload}"'.lstrip(),
        "ANNOTASK_STAMPER": json.dumps({"python": sys.executable, "path": os.pathsep.join(import_path)}),
        "ANNOTASK_STAMP_ROOT": str(root),
        "ANNOTASK_MFE": mfe or "",
    }


def why_unstamped(server: psutil.Process) -> str | None:
    """For a JavaScript server that our hook never reached, and that so cannot say it itself."""
    with suppress(psutil.Error):
        runtime = Path(server.exe()).stem
        if runtime in ("bun", "deno"):
            return f"{runtime} is not stamped: only Node.js is supported"
        if runtime == "node" and "preload.cjs" not in server.environ().get("NODE_OPTIONS", ""):
            return 'node is not stamped: a script replaces NODE_OPTIONS; write NODE_OPTIONS="$NODE_OPTIONS …"'
    return None


def beside_the_original(base: Mapping[str, str], place: Project) -> dict[str, str]:
    """`base` for a worktree's copy of an app: it imports the worktree's code, and has a port of its own."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        ports = dict.fromkeys(_PORT_VARIABLES, str(probe.getsockname()[1]))
    return {**base, **redirection.variables(place, base), **ports, "ANNOTASK_YIELD_PORTS": "1"}
