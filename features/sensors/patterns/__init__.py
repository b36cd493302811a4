"""One measure by animal and day."""
