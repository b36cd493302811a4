"""Render lists, reports and the run manifest. No queries, no statistics."""
