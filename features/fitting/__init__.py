"""The features that each model fits to its own training rows."""
