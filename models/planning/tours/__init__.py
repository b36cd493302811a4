"""Who makes each planned visit, on which day and in which order."""
