"""How a model asks each CLI to use a tool."""

from dataclasses import dataclass

from tests.agents.model import Call, Reply, call


@dataclass
class Dialect:
    program: str

    def ours(self, tool, **arguments):
        if self.program == "codex":
            return Reply(calls=[Call(tool, arguments, namespace="mcp__annotask_run")])
        prefix = {"claude": "mcp__annotask__", "opencode": "annotask_", "copilot": "annotask-"}[self.program]
        return call(prefix + tool, **arguments)

    def command(self, line):
        if self.program == "codex":
            return call("exec_command", cmd=line)
        return call("Bash" if self.program == "claude" else "bash", command=line, description="A command")

    def read(self, path):
        return {
            "claude": call("Read", file_path=str(path)),
            "codex": self.command(f"cat '{path}'"),
            "opencode": call("read", filePath=str(path)),
            "copilot": call("view", path=str(path)),
        }[self.program]

    def create(self, path):
        return {
            "claude": call("Write", file_path=str(path), content="new\n"),
            "codex": self._patch(f"Add File: {path}\n+new"),
            "opencode": call("write", filePath=str(path), content="new\n"),
            "copilot": call("create", path=str(path), file_text="new\n"),
        }[self.program]

    def replace_line(self, path, old, new):
        return {
            "claude": call("Edit", file_path=str(path), old_string=old, new_string=new),
            "codex": self._patch(f"Update File: {path}\n@@\n-{old}\n+{new}"),
            "opencode": call("edit", filePath=str(path), oldString=old, newString=new),
            "copilot": call("edit", path=str(path), old_str=old, new_str=new),
        }[self.program]

    def _patch(self, change):
        return self.command(f"apply_patch <<'END'\n*** Begin Patch\n*** {change}\n*** End Patch\nEND")
