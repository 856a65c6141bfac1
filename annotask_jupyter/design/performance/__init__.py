"""From what a page measured to findings, a timeline and the stored snapshot."""
