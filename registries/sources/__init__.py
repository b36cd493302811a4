"""Find a table's files, and present each as a header and columns of text."""
