"""One fit of each experiment: make its data, fit them, and keep what the tables need."""
