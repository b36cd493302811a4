"""What a species' movements say about a holding."""
