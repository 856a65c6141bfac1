"""The init wizard: a scan, an agent's optional refinement, and the commit of what the user reviewed."""
