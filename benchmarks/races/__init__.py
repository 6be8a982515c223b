"""Each module has `races(seed)`, which yields a `Race` for each row of the table."""
