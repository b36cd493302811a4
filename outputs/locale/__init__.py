"""The languages of lists and sheets."""
