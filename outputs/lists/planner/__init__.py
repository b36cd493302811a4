"""priority.html: a canton's list, map and calendar, drawn in the browser."""
