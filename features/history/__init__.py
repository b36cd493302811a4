"""Records that fade with time, with each inspector's strictness taken out."""
