"""Reports of the sensor commands."""
