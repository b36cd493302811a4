"""Declare and read sensor recordings."""
