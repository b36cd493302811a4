"""Turn rankings into a year of visits."""
