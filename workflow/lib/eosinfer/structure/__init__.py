"""Stars: the compiled solver, and sequences with their stable branches."""
