"""Follow each animal through its events."""
