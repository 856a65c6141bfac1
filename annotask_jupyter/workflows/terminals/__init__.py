"""What joins a terminal to its agent, its prompt and its worktree."""
