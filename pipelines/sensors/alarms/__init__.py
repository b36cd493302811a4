"""The steps of `farmrisk sensors alarms`."""
