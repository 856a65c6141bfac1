"""Joins the design session to tasks and to the review engine."""
