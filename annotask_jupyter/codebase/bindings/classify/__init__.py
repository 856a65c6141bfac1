"""Whether the props and the text of one element are written out or computed."""
