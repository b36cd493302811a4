"""Turn tables into one row per holding as of a date, and into labels."""
