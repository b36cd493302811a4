"""Accelerometer recordings."""
