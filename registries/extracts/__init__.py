"""Join the tables of a delivery by holding."""
