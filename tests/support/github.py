"""The real `gh`, confined, and a stand-in for GitHub's API on loopback, with bare repositories behind it."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.agents import confine
from tests.agents.sandbox import Sandbox
from tests.support.server import JupyterServer

# Found on import: once tests run, PATH has no gh.
GH = shutil.which("gh")
# gh speaks plain HTTP to this host, and so goes through a plain proxy: the stand-in.
HOST = "github.localhost"


def identify(desk):
    desk.git("config", "user.name", "test")
    desk.git("config", "user.email", "test@example.invalid")


class GitHub:
    def __init__(self):
        assert GH, "these tests need the gh program: sh scripts/need.sh gh"
        self.sandbox = Sandbox()
        self.pulls = []
        self.bare = None
        self.counts = {"stars": 0, "issues": 0, "pulls": 0}
        """Of the open ones."""
        self.queries = []
        self.outage = None
        """If set, it is called for each request, which then fails with the status that it returns."""
        self.answers = {}
        """More answers, by the name of a GraphQL operation: a function from its variables to its data."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        self._settings = self.sandbox.base / "gh.json"
        self.sandbox.configure(".gitconfig", "[safe]\ndirectory = *\n")
        self.log_in()

    def log_in(self, token="stand-in"):
        """Put gh on the PATH, with this token or with none."""
        port = self._server.server_port
        environment = {
            "HOME": str(self.sandbox.home),
            "PATH": os.defpath,
            "HTTP_PROXY": f"http://127.0.0.1:{port}",
        }
        if token:
            environment |= {"GH_HOST": HOST, "GH_TOKEN": token, "GH_ENTERPRISE_TOKEN": token}
        settings = {"base": str(self.sandbox.base), "programs": {"gh": [GH]}, "ports": [port]}
        passed = ["GH_PROMPT_DISABLED", "GH_NO_UPDATE_NOTIFIER", "NO_COLOR"]
        self._settings.write_text(json.dumps(settings | {"environment": environment, "passed": passed}))
        start = shlex.join([sys.executable, "-I", "-S", confine.__file__, str(self._settings), "gh"])
        (shim := self.sandbox.bin / "gh").write_text(f'#!/bin/sh\nexec {start} "$@"\n')
        shim.chmod(0o755)

    def host(self, desk):
        """Give the project a new `origin` here. In place of ssh, git runs its other half on this machine."""
        self.pulls = []
        folder = self.sandbox.base / "remotes" / desk.project.id
        self.bare = folder / "acme/shop.git"
        desk.git("init", "--bare", self.bare)
        desk.git("remote", "add", "origin", f"git@{HOST}:acme/shop.git")
        desk.git("config", "ssh.variant", "simple")
        desk.git(
            "config",
            "core.sshCommand",
            f"""sh -c 'cd {folder} && unset GIT_DIR GIT_WORK_TREE && eval "$2"' ssh""",
        )
        desk.git("push", "--set-upstream", "origin", "main")

    def git(self, *args):
        identity = ("-c", "user.name=GitHub", "-c", "user.email=github@example.invalid")
        return subprocess.check_output(["git", *identity, *args], cwd=self.bare, text=True).strip()

    def squash(self, pull):
        """For a branch that is up to date with its base."""
        base, head = pull["baseRefName"], pull["headRefName"]
        self.git("merge-base", "--is-ancestor", base, head)
        squashed = self.git("commit-tree", "-p", base, "-m", pull["title"], f"{head}^{{tree}}")
        self.git("update-ref", f"refs/heads/{base}", squashed)
        pull |= {"state": "MERGED", "closedAt": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}

    def _answer(self, name, variables):
        repository = {"id": "R", "name": "shop", "owner": {"login": "acme"}, "viewerPermission": "WRITE"}
        repository["defaultBranchRef"] = {"name": "main"}
        repository |= {
            "nameWithOwner": "acme/shop",
            "url": f"http://{HOST}/acme/shop",
            "stargazerCount": self.counts["stars"],
        }
        given = variables.get("input", {})
        match name:
            case "RepositoryInfo" if "stargazerCount" in self.queries[-1]:
                issues, pulls = ({"totalCount": self.counts[kind]} for kind in ("issues", "pulls"))
                return {"repository": repository | {"issues": issues, "pullRequests": pulls}}
            case "RepositoryInfo":
                return {"repository": repository}
            case "RepositoryNetwork":
                return {"viewer": {"login": "acme"}, "repo_000": repository}
            case "PullRequestForBranch":
                nodes = [
                    pull
                    for pull in reversed(self.pulls)
                    if pull["headRefName"] == variables["headRefName"]
                    and pull["state"] in (variables.get("states") or [pull["state"]])
                ]
                return {"repository": repository | {"pullRequests": {"nodes": nodes}}}
            case "PullRequest_fields":
                return {"PullRequest": {"fields": []}}
            case "PullRequestByNumber":
                return {"repository": {"pullRequest": self.pulls[variables["pr_number"] - 1]}}
            case "PullRequestCreate":
                self.git("rev-parse", "--verify", f"refs/heads/{given['headRefName']}")
                number = len(self.pulls) + 1
                made = {"id": str(number), "number": number, "url": f"http://{HOST}/acme/shop/pull/{number}"}
                made |= {
                    "state": "OPEN",
                    "isDraft": False,
                    "mergeable": "MERGEABLE",
                    "mergeStateStatus": "CLEAN",
                }
                self.pulls.append(given | made | {"headRepositoryOwner": {"login": "acme"}})
                return {"createPullRequest": {"pullRequest": made}}
            case "PullRequestMerge":
                assert given["mergeMethod"] == "SQUASH"
                self.squash(self.pulls[int(given["pullRequestId"]) - 1])
                return {"mergePullRequest": {"clientMutationId": ""}}
        return self.answers[name](variables)

    def _handler(self):
        github, answer = self, self._answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                name = re.search(r"(?:query|mutation)\s*(\w*)", asked["query"])[1]
                github.queries.append(asked["query"])
                if github.outage:
                    return self.send_error(github.outage())
                is_known = self.headers["Authorization"] == "token stand-in"
                reply = (
                    {"data": answer(name, asked.get("variables") or {})}
                    if is_known
                    else {"message": "Bad credentials"}
                )
                self.send_response(200 if is_known else 401)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(reply).encode())
                return None

            def log_message(self, *args):
                pass

        return Handler

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        self.sandbox.close()


@contextmanager
def server_with_github():
    """A Jupyter server whose gh reaches `server.github`, and nothing else."""
    github = GitHub()
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PATH", str(github.sandbox.bin), prepend=os.pathsep)
            patch.setenv("JUPYTER_DATA_DIR", str(github.sandbox.base / "data"))
            (root := Path(github.sandbox.base, "projects")).mkdir()
            with JupyterServer(root) as server:
                server.github = github
                yield server
    finally:
        github.close()
