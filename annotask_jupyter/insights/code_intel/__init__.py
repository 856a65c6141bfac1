"""Which files agents change, which change together, and how often their work is accepted at once."""
