"""Where a value goes on its way to the screen, and whether what an element shows is written out."""
