"""Feeds code intel from terminals' hooks and from review rounds."""
