"""Score how unusual an animal's day is."""
