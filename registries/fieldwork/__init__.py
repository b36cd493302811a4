"""The office's own people: who inspects, when they are away, whom they ask for, and the roads."""
