"""Watch probabilistic models work, one step at a time."""
