"""Judge whether the tables are whole and fit together."""
