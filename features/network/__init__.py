"""Trading partners and contact chains."""
