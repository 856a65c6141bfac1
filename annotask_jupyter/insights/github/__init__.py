"""The repository at a glance: commits from local git, and counts from GitHub."""
