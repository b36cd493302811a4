"""Declare, read and simulate sensor recordings."""
