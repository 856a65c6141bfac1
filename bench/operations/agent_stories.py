"""Agents, terminals, worktrees, the deck and insights."""

import secrets
from contextlib import suppress
from pathlib import Path

from annotask_jupyter.insights.conversations.transcripts import Transcripts
from bench import conversations
from bench.operations.app_stories import SERVE
from bench.operations.project import APP
from bench.operations.surfaces import Caller, StoryError


def _new_name() -> str:
    return f"new-{secrets.token_hex(4)}"


def insights(do: Caller) -> None:
    do.look("usage.summary", "usage.recent", "usage.breakdown", "usage.heatmap")
    do.look("limits.claude", "limits.claude_cli", "limits.claude_oauth", "limits.codex")
    do.look("github.commits", "github.summary")
    do.look("monitor.configure", queryTerms=["jupyter"])
    do.look("monitor.config", "monitor.feed", "monitor.refresh")
    do("intel.record", tool_name="Edit", tool_input={"file_path": APP})
    do.look("intel.summary", "intel.events")
    do.look("intel.file", path="src/part0/file0.py")
    conversations.seed(do.site.session.project.service(Transcripts), 1, 100)
    do.look("conversations.list")
    do.look("conversations.search", q="class")
    do.look("conversations.export", session_id="earlier-0", format="md")
    do.look("conversations.get", "conversations.delete", session_id="earlier-0")


def prompts(do: Caller) -> None:
    do.look("prompts.list", "prompts.library", "agents.settings", "agents.detect", "agents.connections")
    do.look("agents.configs", "agents.personas", "agents.system_prompt")
    do.look("agents.playbook", task_type="a11y_fix")
    do.look("agents.models", cli="claude-local")
    do.look("agents.set_config", persona_id="designer", projectDirections="Keep it plain")
    do.look("agents.set_connection", providerId="anthropic", key=secrets.token_hex(16))
    do("prompts.create", name=(name := _new_name()), content="Review {{file}}")
    do.look("prompts.preview", content="Review {{file}}", variables={"file": APP})
    do.look("prompts.get", prompt_id=name, file=APP)
    do.look("prompts.save", "prompts.propose", prompt_id=name, content="Tidy {{file}}")
    do.look("prompts.dismiss", "prompts.delete", prompt_id=name)


def deck(do: Caller) -> None:
    do.look("deck.list", "deck.skills", "deck.import")
    do("deck.create", name=(name := _new_name()))
    do("deck.delete", tentacle_id=name)
    area = {"tentacle_id": "area-0"}
    do.look("deck.get", **area)
    do.look("deck.setColor", **area, color="teal")
    do.look("deck.setSkills", **area, suggestedSkills=["tidy"])
    do("deck.writeFile", **area, filename=f"{name}.md", content="Notes\n")
    do.look("deck.file", "deck.readFile", "deck.deleteFile", **area, filename=f"{name}.md")
    do("deck.addTodo", **area, text=name)
    do("deck.toggleTodo", **area, itemIndex=2, done=False)
    do.untimed("deck.get", **area)
    do.look("deck.editTodo", **area, itemIndex=2, text=_new_name())
    do.look("deck.todoToTask", "deck.deleteTodo", **area, itemIndex=2)
    do("deck.taskToTodo", **area, **(task := do.task()))
    do.look("deck.todoOfTask", **task)


def terminals(do: Caller) -> None:
    name = do("terminals.create", agentProvider="claude-code", start=True)["terminalId"]
    terminal = {"terminal_id": name}
    do.look("terminals.list")
    do.look("terminals.rename", **terminal, name=_new_name())
    do.look("terminals.send", **terminal, data="Hello\r")
    do.look("terminals.resize", **terminal, cols=100, rows=30)
    do.look("hooks.ingest", hook_name="pre-tool-use", terminalId=name, tool_name="Read")
    do.untimed("hooks.ingest", hook_name="stop", terminalId=name)
    do.look("channels.send", **terminal, content="Hello")
    do.look("terminals.read", "channels.list", "channels.deliver", **terminal)
    do.look("terminals.stop", "terminals.resume", "terminals.kill", "terminals.delete", **terminal)
    do.look("terminals.prune")


def worktrees(do: Caller) -> None:
    made = do.untimed(
        "terminals.create", agentProvider="shell", workspaceMode="worktree", terminalId=_new_name()
    )
    tentacle = {"tentacle_id": made["tentacleId"]}
    do.write(Path(made["folder"], "src/part1/View1.tsx"))
    do.look("git.status", **tentacle)
    do("git.commit", **tentacle, message="Say more")
    do.look("git.push", "git.sync", **tentacle)
    do.look("worktrees.list")
    do.look("worktrees.get", worktree_id=made["tentacleId"])
    do.write(Path(made["folder"], "unsaved.ts"))
    do.untimed("terminals.stop", terminal_id=made["terminalId"])
    do("worktrees.remove", worktree_id=made["tentacleId"], force=True)
    do("worktrees.discard", name=do.untimed("worktrees.list")["recovered"][0]["name"])


def isolation(do: Caller) -> None:
    task = do.task()
    folder = do("isolation.create", **task)["folder"]
    do.look("isolation.setup")
    do("isolation.confirm_setup", suggested=True)
    do.look("isolation.set_up", "isolation.readiness", "isolation.ignored", **task)
    do.untimed("tasks.update", **task, status="in_progress")
    do.write(Path(folder, "src/part2/View2.tsx"))
    do.untimed("tasks.update", **task, status="review")
    do.write(Path(folder, "src/part3/View3.tsx"))
    do.write(APP)
    do.look("isolation.include", "isolation.update", **task)
    do.look("isolation.try", **task, command=SERVE)
    do.untimed("tasks.update", **task, status="accepted")


def swarms(do: Caller) -> None:
    do.untimed("deck.create", name=(name := _new_name()))
    area = {"tentacle_id": name}
    todos = "".join(f"- [ ] Item {number}\n" for number in range(10 * do.site.scale))
    (do.site.server.root / f".annotask/tentacles/{name}/todo.md").write_text(todos)
    do("swarms.solve", **area, itemIndex=0, workspaceMode="shared")
    do.untimed("swarms.stop", **area)
    swarm = do("swarms.start", **area, maxWorkers=2, workspaceMode="shared")
    do.look("swarms.workerOf", task_id=swarm["workers"][0]["taskId"])
    do.look("swarms.get", "swarms.stop", "swarms.resume", **area)
    do.untimed("swarms.stop", **area)


def runs(do: Caller) -> None:
    do.untimed("agents.set_settings", changes={"providerId": "claude-local"})
    do("runs.stop", run_id=do("runs.start", **do.task())["id"])
    do.look("runs.all", "runs.list")
    for run in reversed(do.untimed("runs.list")["runs"]):
        if run["state"] in ("queued", "running"):
            with suppress(StoryError):  # it was ending already
                do.untimed("runs.stop", run_id=run["id"])
    do.wait("runs.list", lambda found: all(run["endedAt"] for run in found["runs"]))


STORIES = (insights, prompts, deck, terminals, worktrees, isolation, swarms, runs)
