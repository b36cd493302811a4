"""The steps of `farmrisk sensors behaviour`."""
