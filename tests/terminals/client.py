"""A terminal's WebSocket client, as Octogent's page is one."""

import json
from urllib.parse import quote, urlencode

from websockets.sync.client import connect


def open_socket(site, path, token=None, socket_options=None, **query):
    url = f"{site.server.api}{path}?{urlencode({'project': site.name} | query)}".replace("http", "ws", 1)
    headers = {"Authorization": f"Bearer {token or site.server.token}"}
    return connect(url, additional_headers=headers, max_size=None, proxy=None, **(socket_options or {}))


class Screen:
    def __init__(self, site, terminal_id, **query):
        self._connection = open_socket(site, f"terminals/{quote(terminal_id)}/ws", **query)
        self.frames = []
        self.text = ""

    def __enter__(self):
        self.socket = self._connection.__enter__()
        return self

    def __exit__(self, *exc_info):
        self._connection.__exit__(*exc_info)

    def send(self, **frame):
        self.socket.send(json.dumps(frame))

    def type(self, data):
        self.send(type="input", data=data)

    def take(self):
        self.frames.append(frame := json.loads(self.socket.recv(timeout=60)))
        if frame["type"] in ("history", "output"):
            self.text = ("" if frame["type"] == "history" else self.text) + frame["data"]
        return frame

    def expect(self, text):
        searched = 0
        while text not in self.text[searched:]:
            searched = max(0, len(self.text) - len(text))
            if self.take()["type"] == "history":
                searched = 0

    def run(self, command):
        """The quotes keep the echo of the line from looking like its end."""
        mark = len(self.frames)
        self.type(f"{command}; echo end-{mark}-'here'\r")
        self.expect(f"end-{mark}-here")


def new_shell(site, **fields):
    reply = site.user.post("terminals", json={"agentProvider": "shell"} | fields)
    assert reply.status_code == 201, reply.text
    return reply.json()["terminalId"]


def snapshot(site, terminal_id):
    return next(one for one in site.user.get("terminal-snapshots").json() if one["terminalId"] == terminal_id)
