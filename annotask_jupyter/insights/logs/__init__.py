"""Token usage from the logs that Claude Code and Codex keep of every session."""
