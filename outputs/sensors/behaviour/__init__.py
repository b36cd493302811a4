"""Behaviour pages and firmware."""
