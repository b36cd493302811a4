"""Measures by animal and day, for alarms and patterns."""
