"""Animal-days, and their sums by holding."""
