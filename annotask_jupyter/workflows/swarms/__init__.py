"""Swarms: agents in terminals work through a tentacle's todos, and each result comes back for review."""
