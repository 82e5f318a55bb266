"""The published observations that are built in."""
