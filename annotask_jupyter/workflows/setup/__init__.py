"""What a new user needs in place. The first-run card and `annotask doctor` show the same checks."""
