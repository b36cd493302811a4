"""Species that move in loads."""
