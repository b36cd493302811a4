"""The planner's lists, and the page for a farmer."""
