"""Classify posture and behaviour."""
