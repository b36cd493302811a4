"""Driving times from a local road map."""
