"""Tables that come from queries on the office's own databases."""
