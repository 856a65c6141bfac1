"""The program that a terminal runs."""

import os
import shutil
from contextlib import ExitStack

from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.project import Project
from annotask_jupyter.terminals.manager import Program
from annotask_jupyter.terminals.model import Record


def launch(project: Project, record: Record, stack: ExitStack) -> Program:
    environment = {"ANNOTASK_ROOT": str(project.root)}
    if record.agentProvider != "shell":
        raise AnnotaskError("agent_not_ready", f"{record.agentProvider} cannot run in a terminal.")
    return Program([os.environ.get("SHELL") or shutil.which("bash") or "/bin/sh", "-i"], environment)
