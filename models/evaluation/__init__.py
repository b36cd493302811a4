"""Whether a list earns its place, and whom it treats differently."""
