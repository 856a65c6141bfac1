"""Posts on X that match the user's search terms."""
