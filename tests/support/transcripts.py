"""Transcripts made from rows in the shape of Claude Code's log."""

import json

from annotask_jupyter.insights.conversations.transcripts import Transcripts


def row(role, content, uuid=None, **fields):
    said = {"type": role, "uuid": uuid or repr(content), "timestamp": "2027-01-04T10:00:00Z"}
    return json.dumps(said | {"message": {"content": content}} | fields).encode() + b"\n"


def talk(project, *texts, terminal="terminal-1", title="Checkout"):
    """The user and the agent take turns."""
    with project.service(Transcripts).writing(terminal) as writer:
        writer.summary.title, writer.summary.agentProvider = title, "claude-code"
        for number, text in enumerate(texts):
            writer.say(("user", "assistant")[number % 2], text, "2027-01-04T10:00:00.000Z")
