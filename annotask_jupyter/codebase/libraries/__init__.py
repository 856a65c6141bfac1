"""The components of the JavaScript packages that the workspace depends on directly and has installed."""
