"""The page of herd patterns."""
