"""Answers about Python modules, notebooks and templates, from the facts of the code index."""
