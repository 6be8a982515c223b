"""The algorithms, in NumPy and SciPy only."""
