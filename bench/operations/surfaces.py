"""Calls an operation by name through one surface, and times it."""

import json
import secrets
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from annotask_jupyter.cli.generated import field_option
from annotask_jupyter.core.errors import AnnotaskError
from annotask_jupyter.core.jsonio import Json
from annotask_jupyter.core.operations import Operation
from annotask_jupyter.workflows.lookup import BY_NAME
from bench.operations.project import Filled

SURFACES = ("HTTP", "MCP", "Python", "CLI")


class Sample(NamedTuple):
    ms: float
    on_loop: float
    held: float
    collecting: float


class StoryError(Exception):
    pass


def surfaces_of(declared: Operation) -> list[str]:
    has = (declared.route, declared.tool, True, declared.command)
    return [surface for surface, is_there in zip(SURFACES, has, strict=True) if is_there]


def _http(site: Filled, declared: Operation, arguments: Json) -> bytes:
    route, fields = declared.route, dict(arguments)
    assert route
    path = route.template.format(**{name: quote(fields.pop(name), safe="") for name in route.parameters})
    if route.has_body:
        return site.server.request(route.method, f"/__annotask/{path}", fields)
    return site.server.request(route.method, f"/__annotask/{path}?{urlencode(fields, doseq=True)}")


def _mcp(site: Filled, declared: Operation, arguments: Json) -> bytes:
    tool = declared.tool
    assert tool
    given = {tool.renamed.get(name, name): value for name, value in arguments.items()}
    call = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool.name, "arguments": given},
    }
    result = json.loads(site.server.request("POST", "/__annotask/mcp", call))["result"]
    if result.get("isError"):
        raise RuntimeError(result["content"][0]["text"])
    return str(result["content"][0].get("text", "")).encode()


def _python(site: Filled, declared: Operation, arguments: Json) -> Any:
    return site.session.call(declared.name, **arguments)


def _cli(site: Filled, declared: Operation, arguments: Json) -> bytes:
    command, fields = declared.command, dict(arguments)
    assert command
    words = [command.name, *(str(fields.pop(name)) for name in command.positional if name in fields)]
    for name in fields.keys() & set(command.fields or fields):
        value = fields[name]
        option = field_option(declared.input, name)
        if option.is_flag:
            words += option.opts if value else option.secondary_opts
        else:
            texts = value if option.multiple else [value if isinstance(value, str) else json.dumps(value)]
            words += [f"{option.opts[0]}={text}" for text in texts]
    program = Path(sys.executable).with_name("annotask")
    done = subprocess.run([program, *words], cwd=site.server.root, capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError((done.stderr or done.stdout).decode())
    return done.stdout


_CALLS = dict(zip(SURFACES, (_http, _mcp, _python, _cli), strict=True))


class Results:
    def __init__(self) -> None:
        self.samples: defaultdict[tuple[str, str], list[Sample]] = defaultdict(list)
        """By operation and surface."""
        self.problems: dict[str, str] = {}
        self.stopped: dict[str, str] = {}

    def play(self, story: Callable[["Caller"], None], site: Filled, surface: str) -> set[str]:
        """Gives the surfaces that the story's operations have."""
        caller = Caller(site, surface, self, set())
        try:
            story(caller)
        except StoryError as error:
            self.stopped[story.__name__] = str(error)
        return caller.offered


@dataclass
class Caller:
    site: Filled
    surface: str
    results: Results
    offered: set[str]

    def __call__(self, operation: str, /, **arguments: Any) -> Any:
        """A timed step. If the operation lacks this surface, the story still needs it done."""
        surfaces = surfaces_of(BY_NAME[operation])
        self.offered.update(surfaces)
        if self.surface not in surfaces:
            return self.untimed(operation, **arguments)
        self.site.server.request("GET", "/stalls")
        start = time.perf_counter()
        result = self._call(self.surface, operation, arguments)
        ms = 1000 * (time.perf_counter() - start)
        stalls = json.loads(self.site.server.request("GET", "/stalls"))
        self.results.samples[operation, self.surface].append(Sample(ms, **stalls))
        return _parsed(result)

    def look(self, *operations: str, **arguments: Any) -> None:
        """Steps that no later one depends on."""
        for operation in operations:
            self.offered.update(surfaces := surfaces_of(BY_NAME[operation]))
            if self.surface in surfaces:
                with suppress(StoryError):
                    self(operation, **arguments)

    def untimed(self, operation: str, /, **arguments: Any) -> Any:
        return _parsed(self._call(surfaces_of(BY_NAME[operation])[0], operation, arguments))

    def wait(self, operation: str, is_ready: Callable[[Any], object], /, **arguments: Any) -> Any:
        for _ in range(300):
            if is_ready(result := self.untimed(operation, **arguments)):
                return result
            time.sleep(0.05)
        raise StoryError(f"{operation}: it never gave what was waited for")

    def task(self, **fields: Any) -> Json:
        """The argument that names a new task."""
        made = self.untimed("tasks.create", type="annotation", description="Rename the button", **fields)
        return {"task_id": made["id"]}

    def write(self, path: str | Path) -> None:
        """Change a file, as an agent would."""
        with (self.site.server.root / path).open("a") as file:
            file.write(f"// {secrets.token_hex(8)}\n")

    def _call(self, surface: str, operation: str, arguments: Json) -> Any:
        try:
            return _CALLS[surface](self.site, BY_NAME[operation], arguments)
        except (RuntimeError, AnnotaskError) as error:
            self.results.problems[operation] = problem = " ".join(str(error).split())[:300]
            raise StoryError(f"{operation} ({surface}): {problem}") from None


def _parsed(result: Any) -> Any:
    with suppress(ValueError, TypeError):
        return json.loads(result)
    return result
