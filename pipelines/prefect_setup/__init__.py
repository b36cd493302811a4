"""A private Prefect server, and tasks that keep records out of it."""
