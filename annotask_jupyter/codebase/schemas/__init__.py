"""API schemas: what the project's endpoints take and give."""
