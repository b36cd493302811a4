"""summary.html: two pages for the head of office, in the office's language."""
