"""Synthetic herds with known illnesses."""
