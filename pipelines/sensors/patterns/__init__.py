"""The steps of `farmrisk sensors patterns`."""
