"""Runs: the server starts an agent on a task, follows it, and hands the task back."""
