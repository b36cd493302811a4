"""The steps of the sensor commands."""
