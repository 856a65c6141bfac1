"""Embedded agents: providers, runs, personas and playbooks."""
