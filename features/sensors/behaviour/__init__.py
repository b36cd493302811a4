"""Windows of a recording, and time budgets."""
