"""Hand extracts over without real numbers, and get them back."""
