"""The deck: tentacles, todos, prompts and worktrees."""
