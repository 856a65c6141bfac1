"""The one index of a project's code, from which every question about it is answered."""
