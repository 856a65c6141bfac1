"""`python -m tests.spec.fuzzing EXAMPLES VARIED [NAME...]` starts a server in its home folder, and prints
each reply that is a 500 or outside its schema. It refuses to run unconfined.

Each operation gets EXAMPLES valid requests from schemathesis and half as many invalid ones, and up to VARIED
copies of a request with one awkward value in it.
"""

import json
import os
import socket
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from annotask_jupyter.workflows.registry import OPERATIONS
from tests.spec import inputs, shop
from tests.spec.conftest import AGENT
from tests.support import notebooks, x
from tests.support.github import identify
from tests.support.projects import Desk, png_url
from tests.support.server import JupyterServer, wait_for
from tests.support.sketches import PAGE, entry, swapped, wireframe

TOOLS = {one.name: one.tool for one in OPERATIONS if one.tool and not one.writes}
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
AWKWARD_TEXTS = ["", " ", "a\0", "é" * 300, "a" * 140_000, "-a", "(*[", "a\nb", "/", "..", f"{PAGE}/a", "²"]
AWKWARD_NUMBERS = [0, -1, 2**31, 10**30, 1e308, -1e308, 0.5]
AWKWARD_SHAPES = [None, [[]], {"a": {}}, True]


def seed(desk):
    """Fresh records, since the last operation may have removed some. Gives values that hit, by field."""
    notebooks.save(desk, "a = 1", "b = a")
    desk.write(PAGE, "<header>\n")
    desk.write(".annotask/tentacles/docs/CONTEXT.md", "# Docs\n")
    desk.write(".annotask/tentacles/docs/todo.md", "- [ ] One\n- [ ] Two\n")
    desk.write(".annotask/prompts/greet.md", "Hi {{a}}\n")
    for name in ("wireframe.json", "design-session.json"):
        (desk.project.store / name).unlink(missing_ok=True)
    desk.user("wireframes.put", **wireframe(swapped()))
    desk.user("design_session.put", **desk.user("design_session.get") | {"entries": [entry("a")]})
    picture = desk.user("screenshots.upload", data=png_url())["filename"]
    sketch = desk.user("wireframes.upload_snapshot", id="b-1", data=png_url())["filename"]
    task = desk.create(file=shop.APP, line=5, screenshot=picture)
    with desk.round(task):
        desk.write(PAGE, "<footer>\n")
        notebooks.edit(desk, "a", "a = 2")
    message = desk.user("messages.post", task_id=task, role="user", content="Hello")["id"]
    return {
        "task_id": [task],
        "message_id": [message],
        "tentacle_id": ["docs"],
        "prompt_id": ["greet"],
        "path": [notebooks.NB, notebooks.NB, PAGE, "/api/users"],
        "file": [shop.APP, notebooks.NB],
        "cell_id": ["a"],
        "line": [4, 5],
        "itemIndex": [0],
        "name": ["Button", "useUsers"],
        "route": ["/"],
        "filename": [picture, sketch, "todo.md"],
        "screenshot": [picture],
        "data": [png_url()],
        "persona_id": ["designer"],
        "timeZone": ["UTC"],
        "session_id": ["one"],
        "terminal_id": ["one"],
    }


def generate(operation, mode, count):
    found = []

    @settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        found.append(case)

    try:
        collect()
    except Unsatisfiable:  # it takes no input that could be wrong
        assert mode is GenerationMode.NEGATIVE
    return found


def variations(value):
    """Copies of `value`, each with one part replaced."""
    if isinstance(value, dict):
        for key in sorted(value.keys() - inputs.ADDRESSES - {"waitSeconds"}):
            yield from (value | {key: other} for other in variations(value[key]))
    elif isinstance(value, list) and value:
        yield from ([other, *value[1:]] for other in variations(value[0]))
    elif isinstance(value, str):
        yield from AWKWARD_TEXTS
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield from AWKWARD_NUMBERS
    yield from AWKWARD_SHAPES


def _family(name):
    return name.partition(".")[0].replace("init", "design")


class Fuzzer:
    def __init__(self, server, varied):
        self._base, self._varied = f"{server.url}__annotask", varied
        self._session = requests.Session()
        self._session.trust_env = False
        self._headers = {"Authorization": f"Bearer {server.token}"}
        document = server.user.get("openapi.json").json()
        places = {}
        for path, methods in document["paths"].items():
            for method, described in methods.items():
                described["parameters"] = [one for one in described["parameters"] if one["name"] != "project"]
                places[described["operationId"]] = path, method
        del document["security"]
        schema = schemathesis.openapi.from_dict(document)
        self.operation = cache(lambda name: schema[places[name][0]][places[name][1]])
        self.statuses, self.faults, self.succeeded = Counter(), {}, set()
        self._reads, self._random = {}, Random(0)
        """For each generated GET, a request that worked."""

    def send(self, name, fields):
        operation = self.operation(name)
        path = {one.name: quote(str(fields[one.name]), safe="") for one in operation.path_parameters}
        rest = {key: value for key, value in fields.items() if key not in path}
        if operation.body:
            return self.check(name, operation.Case(path_parameters=path, body=rest), fields)
        # Tornado refuses a long address before we see it.
        query = {key: str(value)[:5000] for key, value in rest.items()}
        return self.check(name, operation.Case(path_parameters=path, query=query), fields)

    def check(self, name, case, shown):
        reply = case.call(self._base, session=self._session, headers=self._headers, timeout=90)
        self.statuses[reply.status_code] += 1
        try:
            case.validate_response(reply, checks=CHECKS)
        except FailureGroup as group:
            said = f"{name} {reply.status_code} {group.exceptions[0].message[:200] or reply.text[:90]}"
            self.faults.setdefault(said, json.dumps(shown, default=repr)[:400])
        if reply.status_code >= 300:
            return False
        self.succeeded.add(name)
        if case.method != "GET":
            self._read_back(name, reply.json() if reply.content else {}, case.path_parameters)
        elif name in TOOLS and name in inputs.GENERATED and isinstance(shown, dict):
            self._call_tool(TOOLS[name], shown)
        return True

    def _read_back(self, name, written, path):
        """What a write let in must not break those who read it."""
        task = written.get("id") if name.endswith(".create") and "status" in written else path.get("task_id")
        related = [
            (other, fields | {"task_id": task} if task else fields)
            for other, fields in self._reads.items()
            if ("task_id" in fields if task else _family(other) == _family(name))
        ]
        for other, fields in self._random.sample(related, min(2, len(related))):
            self.send(other, fields)

    def _call_tool(self, tool, fields):
        """A tool shows the same result in a way of its own."""
        offered = {tool.renamed.get(key, key): fields[key] for key in tool.fields or fields if key in fields}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call"}
        message["params"] = {"name": tool.name, "arguments": offered}
        reply = self._session.post(f"{self._base}/mcp", json=message, headers=self._headers, timeout=90)
        self.statuses["MCP"] += 1
        if "result" not in reply.json():
            self.faults.setdefault(f"{tool.name} {reply.text[:200]}", json.dumps(offered)[:400])

    def vary(self, name, fields):
        in_path = [one.name for one in self.operation(name).path_parameters]
        copies = [
            copy
            for copy in variations(fields)
            if isinstance(copy, dict)
            and all(isinstance(copy.get(key), str) and 0 < len(copy[key].strip(".")) < 999 for key in in_path)
        ]
        for copy in Random(name).sample(copies, min(len(copies), self._varied)):
            self.send(name, copy)

    def try_generated(self, name, known, count):
        random, operation, best = Random(name), self.operation(name), (False, 0, {})
        if name in inputs.HINTS:
            self.try_chosen(name, known, [inputs.HINTS[name]])
        for case in generate(operation, GenerationMode.POSITIVE, count):
            fields = case.path_parameters | (case.body if isinstance(case.body, dict) else case.query)
            for key in sorted(fields.keys() & known.keys()):
                if random.random() < 0.85:
                    fields[key] = random.choice(known[key])
            tried = self.send(name, fields), len(str(fields.keys())), fields
            best = max(best, tried, key=lambda one: one[:2])
        for case in generate(operation, GenerationMode.NEGATIVE, count // 2):
            if str(case.query).count(",") < 900:  # Tornado itself refuses over 1,000 parameters
                self.check(name, case, [case.path_parameters, case.query, case.body])
        self.vary(name, best[2])
        if operation.method == "get" and best[0] and name != "openapi":
            self._reads[name] = best[2]

    def try_chosen(self, name, known, given_inputs):
        wanted = [one.name for one in self.operation(name).path_parameters] + ["task_id"] * (
            name == "runs.start"
        )
        whole = [{key: known.get(key, ["none"])[0] for key in wanted} | one for one in given_inputs]
        for fields in whole:
            self.send(name, fields)
        # One of each shape is varied.
        for fields in {tuple(one): one for one in reversed(whole)}.values():
            self.vary(name, fields)


def stand_in_agent(home):
    (program := home / "bin/claude").parent.mkdir()
    program.write_text(f"#!{sys.executable} -IS\n{AGENT}")
    program.chmod(0o755)
    os.environ["PATH"] = f"{program.parent}{os.pathsep}{os.defpath}"
    return str(program)


def seed_server(server, desk, port):
    """A terminal with a conversation, another in a worktree, and an app. Gives the last two's ids."""

    def post(path, **body):
        return server.user.post(path, json=body).raise_for_status().json()

    server.home = Path.home()
    log = shop.claude_log(SimpleNamespace(server=server, desk=desk), "kept")
    post("terminals", terminalId="one", initialPrompt="Go")
    post("hooks/stop", terminalId="one", session_id="kept", transcript_path=str(log), cwd=str(desk.root))
    wait_for(lambda: server.user.get("conversations").json(), "the conversation to be kept")
    tree = post("terminals", workspaceMode="worktree")
    Path(tree["folder"], PAGE).write_text("<main>\n")
    return tree["tentacleId"], post("apps", port=port)["id"]


def main(examples, varied, *only):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "The network must be loopback alone"
    assert os.getuid(), "This must not run as root"
    home, only = Path.home(), only or ""
    (root := home / "shop").mkdir()
    os.environ["JUPYTER_RUNTIME_DIR"] = str(home / "runtime")
    program, desk = stand_in_agent(home), Desk(root)
    shop.build(desk)
    desk.commit_all()
    identify(desk)
    with x.stand_in() as service:
        os.environ["OCTOGENT_X_API_BASE_URL"] = service.url
        with JupyterServer(root) as server:
            tree, app = seed_server(server, desk, port := urlsplit(service.url).port)
            fuzzer, known = Fuzzer(server, int(varied)), seed(desk)
            writes = {name: fuzzer.operation(name).method != "get" for name in inputs.GENERATED}
            for name in sorted(writes, key=writes.get):
                if name.startswith(only):
                    fuzzer.try_generated(name, seed(desk) if writes[name] else known, int(examples))
            known = seed(desk) | {"app_id": [app], "task_id": [desk.create()], "worktree_id": [tree]}
            for name, given_inputs in inputs.chosen(service.url, port, program).items():
                if name.startswith(only):
                    in_tree = {"tentacle_id": [tree]} if name.startswith("git.") else {}
                    fuzzer.try_chosen(name, known | in_tree, given_inputs)
    desk.close()
    found = {"faults": fuzzer.faults, "statuses": fuzzer.statuses, "succeeded": sorted(fuzzer.succeeded)}
    print(json.dumps(found | {"log": server.log.read_text()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
