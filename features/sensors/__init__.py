"""Windows and daily measures from sensor recordings."""
