"""Behaviour classifiers, health alarms and herd patterns."""
