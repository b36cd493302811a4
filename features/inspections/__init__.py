"""What past visits say about a holding, and the labels."""
