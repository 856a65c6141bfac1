"""The official MCP client, connected to a server's HTTP endpoint."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client

from annotask_jupyter import __version__
from annotask_jupyter.workflows.lookup import BY_NAME
from annotask_jupyter.workflows.remote import Server


@asynccontextmanager
async def connect(server: Server, project: Path, name: str) -> AsyncIterator[Client]:
    # The SDK reports a refused key or a dead server only as nested exception groups.
    server.call(BY_NAME["status"], {}, project, timeout=30)
    headers = {"Authorization": f"Bearer {server.token}"}
    timeout = httpx2.Timeout(90, read=None)  # running cells takes as long as the cells do
    async with httpx2.AsyncClient(headers=headers, timeout=timeout, trust_env=False) as http:
        transport = streamable_http_client(server.address("mcp", project), http_client=http)
        async with Client(
            transport, client_info=types.Implementation(name=name, version=__version__)
        ) as client:
            yield client
