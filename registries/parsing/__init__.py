"""Turn the cells of a source into typed rows, and account for every row."""
