"""What inspectors get."""
