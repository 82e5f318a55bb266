"""From the stored fits of a target to its tables."""
