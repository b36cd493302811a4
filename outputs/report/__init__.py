"""The authority's report."""
