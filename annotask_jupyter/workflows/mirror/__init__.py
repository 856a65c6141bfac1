"""A second copy of the store in the private folder, because `git clean -x` removes `.annotask/`."""
