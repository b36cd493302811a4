"""What a holding is and keeps, from the yearly tables, laboratories and indicators."""
