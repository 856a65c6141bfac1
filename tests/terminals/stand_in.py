"""Terminals whose `claude` only shows what is typed to it, so that a test can play its hooks."""

import re
import subprocess

from tests.support.notebooks import NB, as_lab, notebook
from tests.support.server import wait_for

PROGRAM = """#!/bin/sh
exec </dev/tty
stty raw -echo
printf '\\033[?2004hkey=%s;' "$ANNOTASK_RUN_KEY"
exec cat -v
"""


def commit_notebook(root):
    (root / NB).write_text(as_lab(notebook("x = 1")))
    git = ["git", "-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for command in (["init", "-q"], ["add", NB], ["commit", "-qm", "Add a notebook"]):
        subprocess.run([*git, *command], check=True)


class StandIn:
    def __init__(self, site, **fields):
        self.site = site
        self.id = site.user.post("terminals", json=fields).raise_for_status().json()["terminalId"]
        self.type("")
        if fields.get("agentProvider") != "shell":
            self.key = wait_for(lambda: re.search(r"key=(atk\w+);", self.screen))[1]

    def post(self, path, **body):
        """With the terminal's own key."""
        return self.site.user.post(path, json=body, headers={"Authorization": f"Bearer {self.key}"})

    def hook(self, name, **payload):
        assert self.post(f"hooks/{name}", **payload).json() == {"ok": True}

    def type(self, data):
        self.site.user.post(f"terminals/{self.id}/input", json={"data": data}).raise_for_status()

    def tell(self, content, **fields):
        return self.site.user.post(f"channels/{self.id}/messages", json={"content": content} | fields)

    @property
    def screen(self):
        return self.site.user.get(f"terminals/{self.id}/output").json()["data"]

    @property
    def messages(self):
        return self.site.user.get(f"channels/{self.id}/messages").json()["messages"]
