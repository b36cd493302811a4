"""The page of health alarms."""
