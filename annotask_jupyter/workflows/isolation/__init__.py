"""Tasks that run in a worktree of their own."""
