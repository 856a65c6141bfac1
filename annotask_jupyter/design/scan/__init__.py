"""Finds a project's framework, themes and design tokens. It reads files as text and runs none of them."""
