"""Runs cells through nbclient, with a time limit, an interrupt and a cap on output. Slow to import."""

import asyncio
import inspect
import logging
import os
import threading
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any, Literal

from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager, NoSuchKernel
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import from_dict

from annotask_jupyter.core import jsonio
from annotask_jupyter.core.credentials import without_credentials
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.notebooks import outputs, reloading
from annotask_jupyter.notebooks.cells import Cell
from annotask_jupyter.notebooks.kernels import OwnKernel

MAX_STREAM_CHARACTERS = 200_000
MAX_OUTPUT_BYTES = 32 * 1024 * 1024
MAX_OUTPUTS = 500
START_SECONDS = 60
BUSY_SECONDS = 10
INTERRUPT_GRACE_SECONDS = 10
_CAPPED = {"output_type": "stream", "name": "stderr", "text": "\n[Output past the limit was dropped.]\n"}
_ERROR = ("ename", "evalue", "traceback")

Ending = Literal["ok", "error", "timeout", "interrupted"]


@dataclass
class Request:
    cells: list[Cell]
    folder: Path
    kernel_name: str
    seconds: float
    stop: threading.Event
    own: OwnKernel | None = None
    variables: dict[str, str] = field(default_factory=dict)
    """Set for a fresh kernel."""
    modules_in: Path | None = None
    """Edited Python modules under this folder are reloaded first."""
    specs: KernelSpecManager | None = None
    on_cell: Callable[[int], None] = lambda done: None


@dataclass
class Result:
    ending: Ending = "ok"
    cells: list[Cell] = field(default_factory=list)
    """Those that ran, with their new outputs. Unless it ended well, the last is where it stopped."""


class _Client(NotebookClient):
    _room = _stream_room = 0

    def begin_cell(self) -> None:
        self._room, self._stream_room, self.capped = MAX_OUTPUT_BYTES, MAX_STREAM_CHARACTERS, False

    def output(self, outs: list[Any], msg: Json, display_id: str | None, cell_index: int) -> Any:
        content = msg["content"]
        if self.clear_before_next_output or not outs:
            self.begin_cell()
        if msg["msg_type"] == "stream":
            text, content["text"] = content["text"], content["text"][: self._stream_room]
            self._stream_room -= len(content["text"])
            self.capped |= text != content["text"]
            if not content["text"]:
                return None
        elif msg["msg_type"] == "error":
            # An Output widget, as `interact` has, would keep it from both the result and the saved file.
            if self.output_hook_stack[msg["parent_header"].get("msg_id")]:
                outs.append(from_dict({"output_type": "error"} | {key: content[key] for key in _ERROR}))
                return None
        else:
            self._room -= len(jsonio.encode(content))
            if self._room < 0 or len(outs) >= MAX_OUTPUTS:
                self.capped = True
                return None
        return super().output(outs, msg, display_id, cell_index)

    async def _async_check_alive(self) -> None:
        """`_watch` does this, for a kernel that we did not start too."""


def _takes_socket_files(argv: list[str]) -> bool:
    """Other kernels may lack the transport, and one that is started in a container would not see them."""
    return os.name == "posix" and "ipykernel_launcher" in argv[1:4] and "python" in os.path.basename(argv[0])


@asynccontextmanager
async def _fresh_kernel(request: Request) -> AsyncIterator[OwnKernel]:
    specs, name = request.specs or KernelSpecManager(), request.kernel_name or "python3"
    try:
        spec = specs.get_kernel_spec(name)
    except NoSuchKernel:
        installed = ", ".join(sorted(specs.find_kernel_specs())) or "none"
        raise AnnotaskError(
            "kernel_failed", f"The kernel {name} is not installed. Installed: {installed}."
        ) from None
    manager = AsyncKernelManager(kernel_name=name, kernel_spec_manager=specs)
    sockets = TemporaryDirectory(prefix="annotask-")
    # A port that was picked for a kernel can be taken before it has started, and it then hangs.
    if _takes_socket_files(spec.argv):
        manager.transport, manager.ip = "ipc", os.path.join(sockets.name, "kernel")
    # Over stdio, our own output is the protocol, and the kernel must not write to it.
    options = {
        "cwd": str(request.folder),
        "env": without_credentials(os.environ) | request.variables,
        "stdout": DEVNULL,
        "stderr": DEVNULL,
    }
    try:
        await manager.start_kernel(**options)
    except OSError as error:
        raise AnnotaskError("kernel_failed", f"The kernel {name} did not start: {error}") from None
    process = getattr(manager.provisioner, "process", None)
    try:
        yield OwnKernel(
            dict(manager.get_connection_info()),
            interrupt=lambda: asyncio.ensure_future(manager.interrupt_kernel()),
            is_busy=lambda: False,
            is_alive=lambda: process is None or process.poll() is None,
        )
    finally:
        await manager.shutdown_kernel(now=True)
        sockets.cleanup()


@asynccontextmanager
async def _own_kernel(kernel: OwnKernel) -> AsyncIterator[OwnKernel]:
    # Queued behind the user's own cell, ours would run later with nobody watching.
    deadline = time.monotonic() + BUSY_SECONDS
    while kernel.is_busy():
        if time.monotonic() > deadline:
            raise AnnotaskError("conflict", "The notebook's kernel is busy. Wait, or ask for a fresh kernel.")
        await asyncio.sleep(0.1)
    yield kernel


async def _abandon(work: asyncio.Future[Any]) -> None:
    work.cancel()
    await asyncio.gather(work, return_exceptions=True)


async def _watch(
    work: asyncio.Future[Any], kernel: OwnKernel, deadline: float, stop: threading.Event
) -> Ending:
    """Wait for `work`; interrupt it when time is up or we are told to, and give up if that is ignored."""
    ending: Ending = "ok"
    while not (await asyncio.wait([work], timeout=0.05))[0]:
        if not kernel.is_alive():
            await _abandon(work)
            raise DeadKernelError
        if ending == "ok" and (stop.is_set() or time.monotonic() > deadline):
            ending, deadline = (
                "interrupted" if stop.is_set() else "timeout",
                time.monotonic() + INTERRUPT_GRACE_SECONDS,
            )
            kernel.interrupt()
        elif ending != "ok" and time.monotonic() > deadline:
            break
    if ending == "ok":
        work.result()
    else:
        await _abandon(work)
    return ending


async def _reload_edited(connection: AsyncKernelClient, root: Path) -> None:
    # As an expression of a silent request, it leaves no name, history or execution count behind.
    source = f"{inspect.getsource(reloading)}\nreload_edited({str(root)!r})"
    reply = await connection.execute_interactive(
        "", silent=True, user_expressions={"reload": f"exec({source!r}, {{}})"}, output_hook=lambda _: None
    )
    outcome = reply["content"].get("user_expressions", {}).get("reload", {})
    if outcome.get("ename") == "ImportError":
        raise AnnotaskError("kernel_failed", f"An edited module cannot be loaded. {outcome['evalue']}")


async def _run(request: Request) -> Result:
    nodes = [
        {"cell_type": "code", "source": cell.source, "metadata": {}, "outputs": []} for cell in request.cells
    ]
    notebook = from_dict({"cells": nodes, "metadata": {}})
    client = _Client(notebook, allow_errors=True, record_timing=False, log=logging.getLogger(__name__))
    result, place = Result(), "as it started, as one does whose Python has no ipykernel"
    async with _own_kernel(request.own) if request.own else _fresh_kernel(request) as kernel:
        client.kc = connection = AsyncKernelClient()
        connection.load_connection_info(kernel.connection)
        connection.start_channels(hb=False, stdin=False)
        connection.allow_stdin = False
        try:
            ready = asyncio.ensure_future(connection.wait_for_ready(START_SECONDS))
            result.ending = await _watch(
                ready, replace(kernel, interrupt=ready.cancel), float("inf"), request.stop
            )
            deadline = time.monotonic() + request.seconds
            if request.modules_in and result.ending == "ok":
                reloaded = asyncio.ensure_future(_reload_edited(connection, request.modules_in))
                result.ending = await _watch(reloaded, kernel, deadline, request.stop)
            for index, (cell, node) in enumerate(zip(request.cells, notebook.cells, strict=True)):
                if result.ending != "ok":
                    break
                place = f"in cell {cell.id}"
                request.on_cell(index)
                client.begin_cell()
                work = asyncio.ensure_future(client.async_execute_cell(node, index))
                result.ending = await _watch(work, kernel, deadline, request.stop)
                fields = {"outputs": outputs.as_saved(node.outputs + ([_CAPPED] if client.capped else []))}
                result.cells.append(
                    replace(cell, value=fields | {"execution_count": node.get("execution_count")})
                )
                raised = any(output["output_type"] == "error" for output in node.outputs)
                if result.ending == "ok" and raised and not cell.is_tagged("raises-exception"):
                    result.ending = "error"
                elif result.ending == "ok" and request.stop.is_set() and index + 1 < len(request.cells):
                    result.ending = "interrupted"
        except (DeadKernelError, RuntimeError):
            fate = "died, or was restarted or shut down," if request.own else "died"
            raise AnnotaskError(
                "kernel_failed", f"The kernel {fate} {place}. The notebook was not changed."
            ) from None
        finally:
            with suppress(Exception):
                connection.stop_channels()
    return result


def run(request: Request) -> Result:
    # On a loop of its own: the caller's thread may have one running, and Jupyter's must stay free.
    with ThreadPoolExecutor(1, thread_name_prefix="annotask-run") as thread:
        running = thread.submit(asyncio.run, _run(request))
        try:
            return running.result()
        except KeyboardInterrupt:
            request.stop.set()
            raise
