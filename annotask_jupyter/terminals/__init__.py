"""Terminals: PTYs, their records, hooks and channels."""
