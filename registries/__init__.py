"""Declare, read, check and simulate the registry extracts."""
